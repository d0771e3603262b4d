// Pours a topic into as many slides as it needs, so that type never shrinks.
window.pour = (() => {
  const sum = (steps) => steps.reduce((total, step) => total + step.height, 0);

  // Fills each slide in turn.
  function fill(steps, room) {
    const slides = [[]];
    for (const step of steps) {
      if (sum(slides.at(-1)) + step.height > room && slides.at(-1).length) slides.push([]);
      slides.at(-1).push(step);
    }
    return slides;
  }

  // Uses the fewest slides, and fills them evenly, so that no line is stranded.
  function divide(steps, room) {
    const fewest = fill(steps, room).length;
    const least = Math.max(...steps.map((step) => step.height));
    while (room > least && fill(steps, room - 8).length == fewest) room -= 8;
    return fill(steps, room);
  }

  // A statement stays in view during its proof, if it leaves enough room.
  function plan(steps, room) {
    const claim = steps.filter((step) => step.node.matches(".hm-box"));
    const proof = steps.filter((step) => step.node.matches(".hm-reason"));
    if (!proof.length || sum(steps) <= room) return divide(steps, room);
    const left = room - sum(claim);
    if (left < room / 2 || proof.some((step) => step.height > left))
      return [...divide(claim, room), ...divide(proof, room)].filter((s) => s.length);
    const again = () => claim.map((step) => ({ ...step, node: step.node.cloneNode(true) }));
    return divide(proof, left).map((part, i) => [...(i ? again() : claim), ...part]);
  }

  function build({ topic, steps }) {
    const slide = topic.cloneNode();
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
    return plan(steps, room).map((steps) => ({ topic, steps, room }));
  }

  // Words and boxes share a slide if they fit, and then come a click apart.
  function shares(a, b) {
    return a.topic != b.topic && sum([...a.steps, ...b.steps]) <= a.room &&
      [a, b].every(({ topic }) => topic.matches(".hm-prose, .hm-claim")) &&
      a.topic.firstChild.textContent == b.topic.firstChild.textContent &&
      !a.steps.at(-1).node.matches(".hm-qed") &&
      (!b.topic.querySelector(".hm-qed") || b.steps.at(-1).node.matches(".hm-qed"));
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
