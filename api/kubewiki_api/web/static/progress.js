// Follows a run until it ends, and shows the edition that it publishes.
"use strict";

{
  const INTERVAL = 1500;
  const region = document.querySelector("[data-follow]");

  const published = async () => {
    const { follow, start } = region.dataset;
    const busy = scrollY > 200 || document.querySelector(".panel:not([hidden]), dialog[open], textarea:focus");
    if (follow === "reload") return location.reload();
    if (follow === "replace" && !busy) return location.replace(start);
    region.replaceChildren(document.querySelector("[data-published]").content.cloneNode(true));
  };

  const poll = async () => {
    const shown = region.firstElementChild;
    if (!shown.dataset.poll) return;
    const fresh = document.hidden ? shown : await kubewiki.part(shown.dataset.poll, ".progress").catch(() => shown);
    if (fresh.dataset.edition !== shown.dataset.edition) return published();
    if (!fresh.isEqualNode(shown)) shown.replaceWith(fresh);
    setTimeout(poll, INTERVAL);
  };

  if (region) setTimeout(poll, INTERVAL);
}
