// Save a notebook. Under file:// a browser would show it as JSON, so it arrives
// as a script. Its addresses are made whole, to work from any folder.
{
  const site = new URL("..", document.currentScript.src).href;

  window.saveNotebook = (name, text) => {
    // These would end a Markdown link, or mean something in a shell.
    const safe = site.replace(/[()'$]/g, (c) => `%${c.charCodeAt(0).toString(16)}`);
    const whole = text.replace(/(\]\(|default=\\")\.\.\//g, (_, start) => start + safe);
    const file = new Blob([whole], { type: "application/x-ipynb+json" });
    const link = { href: URL.createObjectURL(file), download: `${name}.ipynb` };
    Object.assign(document.createElement("a"), link).click();
  };

  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href$=".ipynb"]');
    if (link?.href.startsWith(`${site}notebooks/`)) {
      event.preventDefault();
      const src = link.href.replace(/ipynb$/, "js");
      document.head.append(Object.assign(document.createElement("script"), { src }));
    }
  });
}
