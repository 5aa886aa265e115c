// The view is whatever the reader has chosen. It lives in the address, after the #, and the page is drawn from that
// alone. So it survives a reload and Back, and can be sent with the file.

let view = new URLSearchParams();
/** @type {{keys: string[], draw: () => void, drawn?: string}[]} */
const viewParts = [];

/** @param {string} key */
const viewed = (key) => view.get(key) || "";

/**
 * Adds a part of the page, which is drawn again whenever one of its keys changes.
 * @param {string[]} keys @param {() => void} draw
 */
const drawsWith = (keys, draw) => viewParts.push({ keys, draw });

function drawView() {
  view = new URLSearchParams(location.hash.slice(1));
  const focused = document.activeElement ? document.activeElement.id : "";
  for (const part of viewParts) {
    const values = JSON.stringify(part.keys.map(viewed));
    if (part.drawn !== values) part.draw();
    part.drawn = values;
  }
  const control = focused && document.getElementById(focused);
  if (control) control.focus({ preventScroll: true });
}

function scrollToSection() {
  const section = viewed("at") && document.getElementById(viewed("at"));
  if (section) section.scrollIntoView();
}

let isTyping = false;

/**
 * An empty value removes its key. All the letters typed in a row are one step for Back.
 * @param {Record<string, string>} changes
 */
function changeView(changes, isTyped = false) {
  const next = new URLSearchParams(view);
  for (const [key, value] of Object.entries(changes)) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  const address = `#${next}`;
  if (isTyped && isTyping) history.replaceState(null, "", address);
  else if (address !== location.hash) history.pushState(null, "", address);
  isTyping = isTyped;
  drawView();
}

/** @param {string} section @param {Record<string, string>} changes */
function goTo(section, changes = {}) {
  changeView({ ...changes, at: section });
  scrollToSection();
}

function startView() {
  document.querySelectorAll("nav a").forEach((link) =>
    link.addEventListener("click", (event) => {
      event.preventDefault();
      goTo(String(link.getAttribute("href")).slice(1));
    }),
  );
  addEventListener("popstate", () => {
    isTyping = false;
    drawView();
  });
  drawView();
  scrollToSection();
}
