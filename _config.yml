title: Linear Regression, from Projection to the Lasso
author: the hatmatrix authors
copyright: "2027"
logo: _static/logo.svg
exclude_patterns: [.venv, _build, "**.ipynb_checkpoints", "**.myst.md"]

execute:
  execute_notebooks: cache # tools/website/build.py decides when the cache is stale
  timeout: 600
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

latex:
  use_jupyterbook_latex: false # tools/pdf/ does its work
  latex_documents: {targetname: book.tex}

html:
  favicon: _static/favicon.svg
  home_page_in_navbar: false # the logo and title link to it
  extra_footer: Text under CC BY 4.0, code under the MIT licence. The data keep their own terms.

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_proof
    - sphinx_exercise
    - sphinx-mathjax-offline
  local_extensions:
    website: tools/
    pdf: tools/
    plain: tools/
    slides: tools/
  recursive_update: true
  config:
    include_patterns: ["chapters/**"]
    exercise_style: solution_follow_exercise
    html_copy_source: false # no page links to them, and they hold the solutions
    html_domain_indices: false # an unlinked list of theorem labels
    html_use_index: false # an unlinked list of the library's names
    mathjax3_config:
      chtml: {matchFontHeight: false} # _static/book.css sets the size
    myst_heading_anchors: 3
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    prf_realtyp_to_countertyp:
      lemma: theorem
      proposition: theorem
      corollary: theorem
    # The library reference. Docstrings give types in words, which are not links.
    autodoc_member_order: bysource
    autodoc_typehints: none
    copybutton_exclude: .gp, .go # the prompts and outputs of examples
    default_role: py:obj
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false
    napoleon_use_rtype: false
    toc_object_entries_show_parents: hide
    html_theme_options:
      logo:
        alt_text: Home
        text: Linear Regression, from Projection to the Lasso
      toc_title: On this page
      use_download_button: false # tools/plain adds one for the plain notebook
      use_fullscreen_button: false
      navbar_persistent: [] # or a second search bar disables the phone menu
