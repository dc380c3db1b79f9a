"use strict";

const compare = new Intl.Collator(undefined, { numeric: true }).compare;

for (const header of document.querySelectorAll("th")) {
  header.addEventListener("click", () => {
    const body = header.closest("table").tBodies[0];
    const { classList } = header;
    const figures = classList.contains("figure");
    // The first click puts the best on top.
    const first = figures && !classList.contains("reversed") ? -1 : 1;
    const direction = { ascending: -1, descending: 1 }[header.getAttribute("aria-sort")] ?? first;
    const order = figures ? (a, b) => a - b : compare;
    const rows = [...body.rows].map((row) => {
      const cell = row.cells[header.cellIndex];
      return { row, key: cell.dataset.key ?? cell.textContent.trim() };
    });
    // Blank cells stay last either way.
    rows.sort((a, b) => !a.key - !b.key || direction * order(a.key, b.key));
    for (const { row } of rows) body.append(row);
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  });
}

const search = document.querySelector("[role=search]");
if (search) {
  const plain = (text) => text.normalize("NFKD").replace(/[\p{M}'’.]/gu, "").toLowerCase().trim();
  const input = search.querySelector("input");
  const rows = [...document.querySelectorAll("tbody tr")].map((row) => {
    const cells = [...row.querySelectorAll(".name, .side, .words")];
    return { row, text: plain(cells.map((cell) => cell.textContent).join("\n")) };
  });
  search.hidden = false;
  input.addEventListener("input", () => {
    const wanted = plain(input.value);
    for (const { row, text } of rows) row.hidden = !text.includes(wanted);
    for (const part of document.querySelectorAll(".part")) part.hidden = !part.querySelector("tbody tr:not([hidden])");
    const found = rows.filter(({ row }) => !row.hidden).length;
    search.querySelector("output").textContent = wanted ? `${found} found` : "";
    search.querySelector("a")?.toggleAttribute("hidden", found > 0);
  });
  // Enter opens the page of the name that was typed, or of the first that has it.
  search.addEventListener("submit", (event) => {
    event.preventDefault();
    const wanted = plain(input.value);
    const links = [...document.querySelectorAll("tbody a")].filter((link) => plain(link.textContent).includes(wanted));
    if (wanted) (links.find((link) => plain(link.textContent) === wanted) ?? links[0] ?? search.querySelector("a"))?.click();
  });
}
