-- Presses the keys that a user would, and prints what the windows then hold as JSON.
local function await(what, find)
  assert(vim.wait(60000, find, 20), "waited in vain for " .. what)
  return find()
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function hover()
  vim.cmd.normal("K")
  local window = await("a hover", function()
    return vim.iter(vim.api.nvim_list_wins()):find(function(each)
      return vim.api.nvim_win_get_config(each).relative ~= ""
    end)
  end)
  local text = text_of(vim.api.nvim_win_get_buf(window))
  vim.api.nvim_win_close(window, true)
  return text
end

local function use()
  local seen = {}
  local client = await("the server", function()
    return vim.lsp.get_clients({ bufnr = 0, name = "rekal" })[1]
  end)
  seen.saved = hover()

  vim.cmd.normal({ "mzggO// größe 😀 typed by hand\r\r\27A// and once more\27`z", bang = true })
  seen.unsaved = hover()
  local first = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 0, character = 4 } }
  seen.typed_has_a_hover = client:request_sync("textDocument/hover", first, 60000).result ~= nil

  vim.o.hidden = true
  vim.ui.select = function(items, _, choose)
    choose(items[1])
  end
  vim.cmd.normal("gra")
  await("the conversation", function()
    return vim.api.nvim_buf_get_name(0):match("%.rekal%.txt$") ~= nil
  end)
  seen.conversation = text_of(0)
  return seen
end

local worked, seen = pcall(use)
io.stdout:write(vim.json.encode(worked and seen or { error = seen }))
vim.cmd.quitall({ bang = true })
