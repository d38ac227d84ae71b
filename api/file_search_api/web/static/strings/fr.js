// French, with the same keys as English. The spaces inside « » and before : ; ? are no-break spaces.

import form from "./fr/form.js";
import messages from "./fr/messages.js";
import sentences from "./fr/sentences.js";
import trials from "./fr/trials.js";

export default { ...form, ...trials, ...messages, sentences };
