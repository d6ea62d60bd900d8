"""The Korean proofreader is a pipeline, and its folders are the steps.

1. documents/   read a file's prose
2. gaps/        find the gaps that may change
3. deciding/    ask the spacer, the judge and the word list
4. explaining/  give each change its place and its reason
5. documents/   write the edits back

spacer.py takes a text through steps 2 to 4, and files.py a file through all five.
"""
