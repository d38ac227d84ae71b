// English: notices, errors and remedies.

import { bytes, count, number, quotes } from "./units.js";

export default {
  original: "The server’s words",
  notices: {
    lift: "Read whole files",
    count: (notices) => `${count(notices, "notice")} on what was searched`,
    firstPages: (read, total) =>
      `Only the first ${read > 1 ? count(read, "page") : "page"} of ${number(total)} can be searched.`,
    firstLines: (lines) =>
      lines > 1
        ? `Only the first ${count(lines, "line")} can be searched.`
        : "Only its start can be searched.",
    codes: {
      truncated: "Only part of the text was searched.",
      skipped: "Skipped, in whole or in part: it is empty, its format is not read, or it is over a limit.",
      unreadable: "Could not be read, in whole or in part. It may be damaged: export it again.",
      needs_password: "Protected by a password. Upload an unlocked copy.",
      needs_ocr: "Some scanned pages or pictures were not read as text. The server may lack OCR.",
      encoding_guessed: "The encoding was guessed. If accents look wrong, upload a copy in UTF-8.",
      added_after_start: "Added after the run began, so it awaits the next one.",
      left_out: "Some of a folder’s files were left out.",
      ignored_argument: "An option was ignored.",
      conversation_expired: "The conversation has expired, and its earlier files with it.",
      still_reading: "Still being read, so not searched yet.",
      ambiguous_values: "Some values can be read in two ways, such as a day and a month.",
      misfit_values: "Some values do not fit their column’s type.",
      total_row: "A row of totals was set apart from the data.",
      table_layout: "The table’s layout was guessed.",
      reply_shortened: "The reply was shortened to fit a model’s context.",
    },
    other: "The server has a remark.",
    subject: (names, total) =>
      names.join(", ") + (total > names.length ? ` and ${count(total - names.length, "other")}` : ""),
  },
  remedies: {
    extra: (name) =>
      `The server lacks the extra “${name}”. Install it in the server’s environment, then restart it.`,
    inCheckout: "Run this in the clone; after make serve, that environment’s pip is .venv/bin/pip.",
    tables: "Whoever runs the server can restart it with:",
    environment: "Server’s environment",
  },
  ocr: { label: "recognised text (OCR)", help: "Recognised from an image: it may hold misreadings" },
  hidden: { label: "Hidden text", help: "A person who opens the file does not see this text" },
  gone: {
    file: "A file was deleted elsewhere. It is marked in the list.",
    tool: "This tool no longer exists.",
  },
  limits: {
    max_file_bytes: (limit) => `A file may be ${bytes(limit)} at most (max_file_bytes).`,
    max_upload_bytes: (limit) => `An upload may be ${bytes(limit)} at most (max_upload_bytes).`,
    max_query_characters: (limit) =>
      `Shorten it: the limit is ${count(limit, "character")} (max_query_characters).`,
    max_run_files: (limit) => `A run holds at most ${count(limit, "file")} (max_run_files).`,
    max_run_text_bytes: (limit) =>
      `These files hold more than the ${bytes(limit)} of text that a run takes (max_run_text_bytes).`,
  },
  refused: (labels) => `The server refused the value of ${quotes(labels)}.`,
  errors: {
    offline: "The server could not be reached. Check the connection, then try again.",
    bad_reply: "The answer did not come from a File Search server.",
    unauthorized: "The API key was not accepted.",
    forbidden: "The server refused this request.",
    not_found: "This tool or file no longer exists.",
    unknown_file: "This file is not part of the run.",
    limit_exceeded: "A limit of the server was passed.",
    quota_exceeded: "Your storage is full. Delete files under “Earlier uploads”.",
    storage_full: "The server’s disk is full.",
    storage_unavailable: "The server cannot reach its storage. Try again shortly.",
    busy: "The server is busy. Try again shortly.",
    too_many_requests: "Too many requests. Try again shortly.",
    invalid_request: "The server refused a value.",
    invalid_arguments: "The server refused a value.",
    model_error: "The model did not answer.",
    other: "Something went wrong.",
    conflict: "It was changed elsewhere. Try again.",
    run_expired: "The test has expired. Try again.",
    no_files: "There is nothing to search yet. Pin a file to the tool, or add a trigger file.",
    file_changed: "The file was moved or changed on your disk. Add it again.",
    file_damaged: "The stored copy is missing or damaged. Upload the file again.",
    request_timeout: "The request took too long to arrive.",
    invalid_file: "The server refused this file or its metadata.",
    tables_disabled: "SQL is turned off on this server.",
    missing_extra: "The server lacks a package for this.",
    internal_error: "The server failed. Its log has the cause.",
  },
};
