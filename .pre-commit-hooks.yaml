# The -- keeps a file's name from being taken for an option. It is in `args`, because pre-commit puts
# a user's own arguments after `entry`.
- id: korean-spacing
  name: Check Korean spacing
  description: Lists spacing mistakes in the prose of Korean documents, and changes nothing.
  entry: seqdemo space --check --skip-unchosen
  args: ["--"]
  language: python
  files: &documents (?i)\.(txt|text|csv|tsv|tab|xlsx|xlsm|json|jsonl|ndjson|md|markdown|mdown|mkd|qmd|rmd|mdx|ipynb|po|pot|html|htm|xhtml|srt|vtt|smi|sami|ass|ssa|docx|docm|hwpx)$
  require_serial: true
- id: korean-spacing-fix
  name: Fix Korean spacing
  description: Corrects the spaces in the prose of Korean documents.
  entry: seqdemo space --in-place --skip-unchosen
  args: ["--"]
  language: python
  files: *documents
  require_serial: true
