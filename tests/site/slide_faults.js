// Lists what is wrong with the look of each slide, with all its steps shown.
() => {
  const SMALLEST = 20; // pixels of 720, for words and for a formula's main line
  const faults = [];
  for (const [i, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(i, 0, 99);
    const found = new Set();
    const top = slide.querySelector("h3")?.getBoundingClientRect().bottom ?? 0;
    const parts = ".hm-step, .hm-step :is(p, li, pre, table, img, form, figcaption, mjx-math)";
    for (const part of slide.querySelectorAll(parts)) {
      const box = part.getBoundingClientRect();
      const right = Math.max(box.right, box.left + part.scrollWidth);
      if (box.left < 30 || right > 1250 || box.top < top - 1 || box.bottom > 700)
        found.add(`${part.localName} overflows`);
    }
    for (const part of slide.querySelectorAll(".hm-step *:not(mjx-container *), .hm-step mjx-math")) {
      const written = [...part.childNodes].some((node) => node.data?.trim());
      if (!(written || part.matches("mjx-math")) || !part.checkVisibility()) continue;
      if (parseFloat(getComputedStyle(part).fontSize) < SMALLEST) found.add("small type");
      if (getComputedStyle(part).visibility != "visible") found.add("a step never shows");
    }
    for (const image of slide.querySelectorAll("img"))
      if (image.width < image.getAttribute("width")) found.add("a picture is smaller than on the page");
    for (const formula of slide.querySelectorAll(".math"))
      if (!formula.querySelector("mjx-math, math") || formula.querySelector("mjx-merror, merror, [mathcolor=red]"))
        found.add("maths is not set");
    if (/\\[([]/.test(slide.innerText)) found.add("maths is not set");
    faults.push(...[...found].map((fault) => `slide ${i + 1}: ${fault}`));
  }
  return faults;
}
