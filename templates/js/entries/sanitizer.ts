// Sanitizes the HTML that a cell outputs. The page's origin may hold the student's Moodle login.
import DOMPurify from "dompurify";

const ALLOWED_TAGS = [
  ...["table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td", "colgroup", "col"],
  ...["div", "p", "pre", "blockquote", "br", "hr", "ul", "ol", "li", "dl", "dt", "dd"],
  ...["h1", "h2", "h3", "h4", "h5", "h6", "details", "summary", "img", "audio", "source"],
  ...["span", "a", "b", "strong", "i", "em", "u", "s", "code", "sub", "sup", "small", "mark"],
];
// Without `id`, `class`, `style` and `data-…`, an output cannot pose as a part of the page.
const ALLOWED_ATTR = ["colspan", "rowspan", "scope", "href", "src", "alt", "controls", "open"];

DOMPurify.addHook("uponSanitizeAttribute", (_, attribute) => {
  // Any other source would be a request to another host, or to this one with the student's login.
  if (attribute.attrName === "src") attribute.keepAttr = attribute.attrValue.startsWith("data:");
});

const sanitize = (html: string): DocumentFragment =>
  DOMPurify.sanitize(html, {
    ALLOWED_TAGS,
    ALLOWED_ATTR,
    ALLOW_ARIA_ATTR: false,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  })!;

export type Sanitize = typeof sanitize;
Object.assign(document.currentScript!, { payload: sanitize });
