// Uses the report of `retry` and `quote` in a browser. `.ci/report` appends this to the page, and
// reads the verdict from the title.

function expect(what, actual, expected) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) {
    throw new Error(`${what}: ${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`);
  }
}

const visible = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
const texts = (selector) => visible(selector).map((it) => it.textContent);
const having = (selector, text) => visible(selector).find((it) => it.textContent.includes(text));
const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));

async function go(name) {
  const changed = new Promise((done) => addEventListener("hashchange", done, { once: true }));
  having("nav a", name).click();
  await changed;
}

async function check() {
  expect("the title", document.title, "Futures of shop");
  expect("functions shown at first", visible("article").length, 1);

  await go("retry");
  expect("the function", texts("h2"), ["flow::retry"]);
  expect("chosen at first", texts(".chosen"), []);
  const mark = having("mark", "try_from");
  const background = () => getComputedStyle(mark).backgroundColor;
  const plain = background();

  click(having("button", "State1"));
  expect("the await", texts("mark.chosen"), ["ready(u8::try_from(attempts)).await"]);
  expect("the await stands out", background() !== plain, true);
  const fields = texts(".definition .chosen").join().match(/\w+: \w+/g);
  expect("the fields", fields.filter((it) => !it.includes("flags")), ["limit: u32", "attempts: u32", "fut: Ready"]);
  expect("the arm", texts(".loop .chosen").map((it) => it.trim().split(" ")[0]), ["State1"]);
  expect("the node", texts(".state.chosen .name"), ["State1"]);
  expect("the bar", texts(".row.chosen > span"), ["State1"]);
  expect("the address", location.hash.endsWith(";State1"), true);

  const width = (name) => having(".row.chosen i", name).getBoundingClientRect().width;
  expect("two fields of one size", width("limit") > 10 && Math.abs(width("limit") - width("attempts")) < 1, true);

  click(having(".diagram .state", "State2"));
  expect("chosen in the diagram", texts("button.chosen"), ["State2"]);
  click(mark);
  expect("chosen in the source", texts("button.chosen"), ["State1"]);
  click(mark);
  expect("chosen twice", texts(".chosen"), []);

  const boxes = visible(".diagram text").map((it) => it.getBoundingClientRect());
  const frame = visible(".diagram")[0].getBoundingClientRect();
  expect("labels outside the diagram", boxes.filter((it) => it.right > frame.right).length, 0);
  const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  expect("labels that overlap", boxes.filter((a) => boxes.some((b) => meet(a, b))).length, 0);

  await go("quote");
  for (const place of [".source", ".definition", ".loop", ".diagram"]) {
    expect(`the text in ${place}`, texts(place)[0].includes("</text><img src=x onerror=alert(1)>"), true);
  }
  expect("the comment", texts(".source")[0].includes('</pre><script>document.title = "injected"<' + "/script>"), true);
  expect("images", document.images.length, 0);
  expect("requests", performance.getEntriesByType("resource").length, 0);
}

check().then(() => "passed", (error) => `failed: ${error.message}`).then((verdict) => (document.title = verdict));
