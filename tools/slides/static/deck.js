// Sets the maths, makes the slides, and starts reveal.js.
(async () => {
  // The notes open in a window without MathJax, but a browser can set MathML.
  function setNotes({ currentSlide }) {
    for (const formula of currentSlide.querySelectorAll(".notes .math:not(:has(math))")) {
      const [, number, bracket, tex] = formula.textContent.match(/^(.*?)\\([([])(.*)\\[)\]]/s);
      formula.innerHTML = MathJax.tex2mml(tex, { display: bracket == "[" });
      formula.prepend(number);
      for (const bold of formula.querySelectorAll("[mathvariant=bold]"))
        bold.style.cssText = "font-weight: bold; text-transform: none";
    }
  }

  // A control keeps the arrows. Other keys, a clicker's too, go to the deck.
  addEventListener("keydown", ({ key, target }) => {
    if (target.closest?.(".hm-explorer") && !/^(Arrow|Tab|Shift)/.test(key)) target.blur();
  }, { capture: true });

  // A proof cites formulas from earlier slides. Pointing at a number shows one.
  addEventListener("pointerover", ({ target, clientY }) => {
    document.querySelector(".hm-recalled")?.remove();
    const link = target.closest?.('a[href*="#equation-"]');
    const formula = link && document.getElementById(link.hash.slice(1));
    if (!formula) return;
    const box = document.createElement("div");
    box.className = `hm-step hm-recalled ${clientY < innerHeight / 2 ? "hm-low" : ""}`;
    box.append(formula.cloneNode(true));
    Reveal.getCurrentSlide().append(box);
  });

  const topics = document.getElementById("topics");
  await typeset(topics);
  // It takes three frames to ask for the fonts, and to fit the wide formulas.
  for (const _ of [1, 2, 3]) {
    await new Promise(requestAnimationFrame);
    await document.fonts.ready;
  }
  document.querySelector(".slides").append(...pour([...topics.children]));
  topics.remove();

  Reveal.on("ready", setNotes);
  Reveal.on("slidechanged", (event) => {
    document.activeElement.blur();
    setNotes(event);
  });
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    display: "flex",
    hash: true,
    hashOneBasedIndex: true,
    slideNumber: "c/t",
    controlsTutorial: false,
    transition: "none",
    scrollActivationWidth: null, // a phone shows the same slides
    plugins: [RevealNotes],
  });
})();
