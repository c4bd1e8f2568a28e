// The page reads well without this script. It adds the solutions button and a few comforts.
const all = (selector) => [...document.querySelectorAll(selector)];

const button = document.getElementById("solutions");
if (button) {
  button.hidden = false;
  let shown = true;
  button.addEventListener("click", () => {
    // Folding moves everything, so return to the part that was being read.
    const reading = all("main :is(h2, h3)").findLast((h) => h.getBoundingClientRect().top < 120);
    shown = !shown;
    for (const solution of all(".solution")) solution.open = shown;
    button.textContent = shown ? "Hide all solutions" : "Show all solutions";
    reading?.scrollIntoView();
  });
}

// A handout prints with its solutions and hints open, and then returns to how it was.
let opened = [];
addEventListener("beforeprint", () => {
  opened = all(".handout :is(.solution, .hint):not([open])");
  for (const fold of opened) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of opened) fold.open = false;
});

// What scrolls sideways must be reachable by keyboard; what does not should not be a tab stop.
const sizes = new ResizeObserver((changes) => {
  const overflows = changes.map(({ target }) => [target, target.scrollWidth > target.clientWidth]);
  for (const [box, overflow] of overflows) {
    if (overflow) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
});
for (const box of all(".scroll")) sizes.observe(box);

const contents = document.getElementById("contents");
if (contents) {
  contents.addEventListener("click", (event) => {
    if (event.target.closest("a") && contents.matches(":popover-open")) contents.hidePopover();
  });
  const links = all("#contents li a");
  const headings = links.map((link) => document.getElementById(decodeURI(link.hash.slice(1))));
  addEventListener("scroll", () => {
    const here = headings.findLastIndex((h) => h?.getBoundingClientRect().top < 120);
    links.forEach((link, i) => {
      if (i === here) link.setAttribute("aria-current", "location");
      else link.removeAttribute("aria-current");
    });
  }, { passive: true });
}
