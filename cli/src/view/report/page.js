
// The address says which function is shown, and after a `;`, which of its states is chosen.
const articles = [...document.querySelectorAll("article")];
const links = [...document.querySelectorAll("nav a")];

function render() {
  const [, id, name] = decodeURIComponent(location.hash.slice(1)).match(/^(.*?)(?:;(\w+))?$/s);
  const shown = articles.find((article) => article.id === id) ?? articles[0];
  articles.forEach((article, position) => {
    article.hidden = article !== shown;
    links[position].ariaCurrent = article === shown ? "page" : null;
  });
  const buttons = [...shown.querySelectorAll("button")];
  const state = buttons.find((button) => button.textContent === name)?.dataset.state;
  for (const element of shown.querySelectorAll("[data-state]")) {
    element.classList.toggle("chosen", element.dataset.state.split(" ").includes(state));
  }
  for (const button of buttons) {
    button.ariaPressed = button.dataset.state === state;
  }
}

// Brings the chosen lines into view in each listing that scrolls, without moving the page.
function reveal(article, except) {
  for (const listing of article.querySelectorAll("pre")) {
    const chosen = listing.querySelector(".chosen");
    if (chosen && !listing.contains(except)) {
      listing.scrollTop = chosen.offsetTop - Math.max(0, listing.clientHeight - chosen.offsetHeight) / 2;
    }
  }
}

document.querySelector("main").addEventListener("click", (event) => {
  const clicked = event.target.closest("[data-state]");
  // Dragging over code selects text, and chooses nothing.
  if (!clicked || (clicked.closest("pre") && !getSelection().isCollapsed)) return;
  const article = clicked.closest("article");
  const button = article.querySelectorAll("button")[parseInt(clicked.dataset.state)];
  const state = button.classList.contains("chosen") ? "" : `;${button.textContent}`;
  history.replaceState(null, "", `#${encodeURI(article.id)}${state}`);
  render();
  reveal(article, clicked);
});

function follow() {
  render();
  reveal(articles.find((article) => !article.hidden), null);
}

addEventListener("hashchange", follow);
follow();
