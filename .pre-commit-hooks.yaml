- id: korean-spacing
  name: Check Korean spacing
  description: Lists spacing mistakes in the prose of Korean documents, and changes nothing.
  entry: seqdemo space --check
  language: python
  files: &prose (?i)\.(txt|md|markdown|mdown|mkd|mdx|ipynb|po|html?|srt|vtt|smi|ass|ssa|docx|hwpx)$
  require_serial: true
- id: korean-spacing-fix
  name: Fix Korean spacing
  description: Corrects the spaces in the prose of Korean documents.
  entry: seqdemo space --in-place
  language: python
  files: *prose
  require_serial: true
