-- What a writer does in test_neovim.py. It prints the underlined words after each step.
local seen = {}

local function note(step, count)
  local function is_there()
    return #vim.diagnostic.get(0) == count
  end
  assert(vim.wait(120000, is_there, 20), step)
  seen[step] = vim.tbl_map(function(one)
    return vim.api.nvim_buf_get_text(0, one.lnum, one.col, one.end_lnum, one.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function choose(word, title)
  vim.fn.search(word)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

vim.cmd.edit("a.md")
note("opened", 3)
choose("할수", "할수 →")
note("fixed one", 2)
choose("에게", "Keep")
note("kept one", 1)
vim.cmd.normal({ "Go\r먹을것이 없다.", bang = true })
note("typed", 2)
choose("에서", "Fix all")
note("fixed all", 0)
vim.cmd("silent write")
io.stdout:write(vim.json.encode(seen))
