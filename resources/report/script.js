"use strict";

const root = document.documentElement;
document.getElementById("theme").addEventListener("click", () => {
  const isDark = root.style.colorScheme ? root.style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = isDark ? "light" : "dark";
});

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", async () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
}

const viewport = document.getElementById("viewport");
if (viewport) {
  const canvas = document.getElementById("canvas");
  const detail = document.getElementById("detail");
  const [width, height] = [parseFloat(canvas.style.width), parseFloat(canvas.style.height)];
  const margin = 50;
  const fittingZoom = () => Math.min(1, (viewport.clientWidth - margin) / width, (Math.min(innerHeight * 0.78, 720) - margin) / height);
  let zoom = 1;
  let dragged = 0;

  const zoomTo = (wanted) => {
    const next = Math.min(2, Math.max(wanted, fittingZoom()));
    const [x, y] = [viewport.clientWidth / 2, viewport.clientHeight / 2];
    const [left, top] = [((viewport.scrollLeft + x) * next) / zoom - x, ((viewport.scrollTop + y) * next) / zoom - y];
    canvas.style.zoom = zoom = next;
    viewport.scrollTo(left, top);
  };

  const show = (card) => {
    const facts = document.createElement("section");
    facts.append(card.nextElementSibling.content.cloneNode(true));
    const picture = card.querySelector("img")?.cloneNode();
    detail.lastElementChild.replaceChildren(...(picture ? [picture] : []), facts);
    if (!detail.open) detail.showModal();
    detail.querySelector("form button").focus();
  };

  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => zoomTo(button.dataset.zoom === "fit" ? 0 : zoom * button.dataset.zoom));
  }
  // A finger scrolls by itself; only a mouse needs help.
  viewport.addEventListener("pointerdown", () => (dragged = 0));
  viewport.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) {
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      viewport.scrollBy(-event.movementX, -event.movementY);
    }
  });
  canvas.addEventListener("click", (event) => {
    const card = event.target.closest(".screen");
    if (card && (dragged < 6 || event.detail === 0)) show(card);
  });
  detail.addEventListener("click", (event) => {
    const next = document.getElementById(`screen-${event.target.dataset.screen}`);
    if (next) show(next);
    else if (event.target === detail || event.target.closest("a")) detail.close();
  });

  // A large map opens on its first screen, at a size that can be read.
  zoomTo(width > 2 * viewport.clientWidth ? 0.45 : 0.75);
  viewport.scrollTo((canvas.querySelector(".screen").offsetLeft + margin) * zoom - viewport.clientWidth / 2, 0);
}
