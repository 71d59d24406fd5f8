// Text that would act, if any place took it for more than text.

export const MARKUP = '<img src="x" onerror="document.body.remove()"> <b>bold</b>';
const LINKS = "[go](command:workbench.action.quit) $(bug)";
const ESCAPES = "\x1b[2J\x9b31m\x1b]0;title\x07\u202e\r\n::error::x ##[error]y";

/** For names, which must be on one line. */
export const HOSTILE_NAME = `=1+1 <b>b</b> ${LINKS}`;

export const HOSTILE = `=1+1 ${ESCAPES} ${LINKS} ${MARKUP}`;
