// Marks the answer boxes that tools/website/exercise_pages.py writes. The rules for
// rounding are those of hatmatrix.show.rounding, which explains them.
(() => {
  const HALF = 0.5 + 1e-9;
  const NUMBER = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:\/(\d*\.?\d+)|(%))?$/i;

  // Takes 0.4, 2/5 or 40%, alone or in a list as Python prints it.
  const words = (text) =>
    text
      .replaceAll("−", "-")
      .replace(/\s*([/%])/g, "$1")
      .replace(/\/\s+/g, "/")
      .match(/[^\s,;()[\]]+/g) ?? [];

  const read = (word) => {
    const [, top, bottom = 1, percent] = word.match(NUMBER) ?? [];
    return Number((top / (percent ? 100 : bottom)).toPrecision(15));
  };

  const lastPlace = (number) => {
    const [digits, exponent] = Math.abs(number).toExponential().split("e");
    return 10 ** (exponent - digits.replace(".", "").length + 1);
  };

  const firstWrong = (got, want, tolerance) => {
    const largest = Math.max(...want.map(Math.abs)) || 1;
    const size = want.map((w) => Math.abs(w) || largest);
    const coarsest = size.map((s, i) => {
      const digits = Number.isInteger(got[i]) ? 3 : 2;
      return 10 ** (Math.floor(Math.log10(s)) + 1 - digits);
    });
    const together = Math.min(...got.map(lastPlace), Math.max(...coarsest));
    return got.findIndex((g, i) => {
      const step = Math.max(Math.min(lastPlace(g), coarsest[i]), together);
      return Math.abs(g - want[i]) > Math.max(HALF * step, tolerance * size[i]);
    });
  };

  const verdict = (text, want, tolerance) => {
    const typed = words(text);
    const got = typed.map(read);
    const unread = got.findIndex((g) => !Number.isFinite(g));
    if (unread >= 0) return `“${typed[unread]}” is not a number like 0.4, 2/5 or 40%.`;
    if (got.length != want.length)
      return want.length == 1
        ? "Give one number, with a point for any decimals."
        : `Give ${want.length} numbers, with commas or spaces between them.`;
    const i = firstWrong(got, want, tolerance);
    if (i < 0) return "Correct.";
    const last = lastPlace(got[i]);
    const slack = HALF * (Math.abs(got[i]) > 10 * last ? last : Math.min(last, 1));
    const fault =
      got[i] && Math.abs(got[i] - want[i]) <= slack
        ? "needs more digits"
        : `is too ${got[i] > want[i] ? "large" : "small"}`;
    const place = want.length > 1 ? `, in place ${i + 1},` : "";
    return `Not yet: ${typed[i]}${place} ${fault}.`;
  };

  document.addEventListener("DOMContentLoaded", () => {
    for (const form of document.querySelectorAll(".hm-answer")) {
      const [input, , output] = form.elements;
      const want = JSON.parse(form.dataset.answer);
      form.addEventListener("input", () => (output.value = ""));
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        output.value = verdict(input.value, want, form.dataset.tolerance);
        output.className = output.value == "Correct." ? "hm-right" : "hm-wrong";
      });
    }
  });
})();
