// Pours a topic into as many slides as it needs, so that type never shrinks.
window.pour = (() => {
  const sum = (steps) => steps.reduce((total, step) => total + step.height, 0);

  // Seeks few slides, evenly filled, that part where the paragraphs do.
  // best[end] is the cheapest way to set the steps before that one.
  function divide(steps, room) {
    const best = [{ cost: 0, slides: [] }];
    for (let end = 1; end <= steps.length; end++)
      for (let start = end - 1; start >= 0; start--) {
        const slide = steps.slice(start, end);
        if (slide.length > 1 && sum(slide) > room) break;
        const cut = slide[0].node.matches(".hm-follows") ? 1.1 : 0;
        const cost = best[start].cost + 1 + cut + (1 - sum(slide) / room) ** 2;
        if (!best[end] || cost < best[end].cost)
          best[end] = { cost, slides: [...best[start].slides, slide] };
      }
    return best.at(-1).slides;
  }

  function repeat(step) {
    const node = step.node.cloneNode(true);
    node.classList.remove("hm-waits");
    return { ...step, node };
  }

  // A proof that runs on brings its last formula along, if there is room.
  function divideProof(steps, room) {
    return divide(steps, room).map((part, i, parts) => {
      const formula = parts[i - 1]?.findLast(({ node }) => node.querySelector("div.math"));
      if (!formula || sum([formula, ...part]) > room) return part;
      const again = repeat(formula);
      again.node.classList.add("hm-again");
      return [again, ...part];
    });
  }

  // A statement stays in view during its proof, if it leaves enough room.
  function plan(steps, room) {
    const claim = steps.filter((step) => step.node.matches(".hm-box"));
    const proof = steps.filter((step) => step.node.matches(".hm-reason"));
    if (!proof.length || sum(steps) <= room) return divide(steps, room);
    const left = room - sum(claim);
    if (left < 0.45 * room || proof.some((step) => step.height > left))
      return [...divide(claim, room), ...divideProof(proof, room)];
    return divideProof(proof, left).map((part, i) => [...(i ? claim.map(repeat) : claim), ...part]);
  }

  function build({ topic, steps, footer }) {
    const slide = topic.cloneNode();
    if (footer) slide.dataset.proof = footer;
    const heading = topic.querySelector(":scope > h3");
    if (heading) slide.append(heading.cloneNode(true));
    const notes = Object.assign(document.createElement("aside"), { className: "notes" });
    let clicks = 0;
    for (const [i, { node }] of steps.entries()) {
      if (i && node.matches(".hm-waits")) clicks++;
      if (clicks) {
        node.classList.add("fragment");
        node.dataset.fragmentIndex = clicks;
      }
      notes.append(node.lastElementChild.content.cloneNode(true));
      slide.append(node);
    }
    slide.append(notes);
    return slide;
  }

  function measure(topic) {
    const { paddingTop, paddingBottom } = getComputedStyle(topic);
    const room = topic.clientHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
    const nodes = [...topic.querySelectorAll(":scope > .hm-step")];
    const steps = nodes.map((node) => ({ node, height: node.getBoundingClientRect().height }));
    const slides = plan(steps, room).map((steps) => ({ topic, steps, room }));
    const proof = slides.filter(({ steps }) => steps.at(-1).node.matches(".hm-reason"));
    const name = topic.querySelector(".hm-reason h4")?.textContent;
    if (proof.length > 1)
      proof.forEach((slide, i) => (slide.footer = `${name}, ${i + 1} of ${proof.length}`));
    return slides;
  }

  // Words and boxes share a slide if they fit, and then come a click apart.
  function shares(a, b) {
    return a.topic != b.topic && sum([...a.steps, ...b.steps]) <= a.room &&
      [a, b].every(({ topic }) => topic.matches(".hm-prose, .hm-claim")) &&
      a.topic.firstChild.textContent == b.topic.firstChild.textContent &&
      !a.steps.at(-1).node.matches(".hm-qed") && !b.footer;
  }

  // Everything is measured before anything moves, so the page is laid out once.
  return (topics) => {
    const slides = [];
    for (const slide of topics.flatMap(measure)) {
      if (slides.length && shares(slides.at(-1), slide)) {
        slide.steps[0].node.classList.add("hm-waits");
        slides.at(-1).steps.push(...slide.steps);
      } else slides.push(slide);
    }
    return slides.map(build);
  };
})();
