site_name: gemexact
site_dir: build/site
strict: true
theme:
  name: readthedocs
  highlightjs: false  # It would be loaded from another host.
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            filters: ["!^_"]
            heading_level: 3
            merge_init_into_class: true
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_source: false
nav:
  - index.md
  - notation.md
  - Computing:
      - python.md
      - partitions.md
      - deriving.md
      - models.md
      - poisson-kingman.md
      - yule-simon.md
      - sticks.md
      - testing-samplers.md
      - parallel.md
  - Proving:
      - manuscripts.md
      - proving.md
      - calculus.md
      - checker.md
      - verification.md
      - paper.md
  - Data:
      - counts.md
      - fitting.md
  - Reference:
      - api.md
      - commands.md
      - input.md
      - latex.md
      - limits.md
      - benchmarks.md
      - architecture.md
