// English. Every language has the same keys; the settings' labels come from the node's manifest.

import form from "./en/form.js";
import messages from "./en/messages.js";
import trials from "./en/trials.js";

export default { ...form, ...trials, ...messages, sentences: {} };
