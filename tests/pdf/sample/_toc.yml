format: jb-book
root: chapters/index
parts:
  - caption: I. Beginnings
    numbered: 2
    chapters: [file: chapters/01-first]
  - caption: II. Endings
    numbered: 2
    chapters: [file: chapters/02-second]
  - caption: Appendices
    chapters:
      - file: chapters/appendix/facts
      - file: chapters/appendix/glossary
      - file: chapters/appendix/theorems
