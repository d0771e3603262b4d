format: jb-book
root: chapters/index
parts:
  - caption: I. Least squares
    numbered: 2
    chapters:
      - file: chapters/01-least-squares
      - file: chapters/02-projection
      - file: chapters/03-inference
      - file: chapters/04-anova
      - file: chapters/05-gauss-markov
      - file: chapters/06-gram-schmidt-qr
      - file: chapters/07-svd-and-rounding
  - caption: II. Choosing a model
    numbered: 2
    chapters:
      - file: chapters/08-prediction-error
      - file: chapters/09-subset-selection
  - caption: III. Shrinkage
    numbered: 2
    chapters:
      - file: chapters/10-ridge
      - file: chapters/11-lasso
      - file: chapters/12-elastic-net
      - file: chapters/13-bayes-q-norms
      - file: chapters/14-pcr-pls
      - file: chapters/15-comparison
  - caption: IV. Application
    numbered: 2
    chapters:
      - file: chapters/16-diagnostics
      - file: chapters/17-household-spending
      - file: chapters/18-store-sales
      - file: chapters/19-your-own-data
  - caption: V. Further
    numbered: 2
    chapters:
      - file: chapters/20-wrong-model
      - file: chapters/21-causes
      - file: chapters/22-lasso-theory
      - file: chapters/23-after-selection
      - file: chapters/24-interpolation
  - caption: Appendices
    chapters:
      - file: chapters/appendix/notation
      - file: chapters/appendix/background
      - file: chapters/appendix/translation
      - file: chapters/appendix/library
      - file: chapters/appendix/data
      - file: chapters/appendix/accuracy-and-speed
      - file: chapters/appendix/course
      - file: chapters/appendix/glossary
      - file: chapters/appendix/theorems
      - file: chapters/appendix/references
