// French for the server's notices, by their English templates. See text/wording.js.

export default {};
