local prose = require "prose"

local PROBLEM = [[
# No persistence. Every XADD gets its reply.
{a}
> SIM RESTART
> XLEN a
? memory A reply means that the entry is in memory. Nothing was written, so nothing comes back.

# A snapshot.
> XGROUP CREATE b mail $ MKSTREAM
{b}
> SAVE
> XADD b * n late
> XREADGROUP GROUP mail alice COUNT 1 STREAMS b >
> XACK b mail 1-0
> SIM RESTART
> XLEN b
? snapshot The server goes back to the moment of the SAVE. The entry added after it is gone.
> XREADGROUP GROUP mail alice COUNT 1 STREAMS b >
? snapshot The group goes back too. It knows of no delivery and no XACK, so 1-0 is done again.

# The append-only file, synced once a second. Time passes only with SIM ADVANCE.
> CONFIG SET appendonly yes appendfsync everysec
> SIM ADVANCE 1s
{c}
> SIM RESTART
> XLEN c
? kill Each write was handed to the operating system before its reply. That outlives the process,
  synced or not.
{d}
> SIM ADVANCE 2s
{late}
> SIM POWERCUT
> XLEN d
? powercut The entries from before the 2 s were synced. Those after it had their replies, but were
  only in the operating system's memory.

# Synced before each reply.
> CONFIG SET appendfsync always
{e}
> SIM POWERCUT
> XLEN e
? powercut With always, the reply waits for the sync, so all that was answered is on this
  server's disk. A replica that took over might still lack it.
]]

-- Between two and five XADDs, with IDs from `first` on.
local function adds(key, first)
  local lines = {}
  for n = first, first + sim.draw(key, first, 1, 4) do
    lines[#lines + 1] = ("> XADD %s %d-0 n %d"):format(key, n, n)
  end
  return table.concat(lines, "\n")
end

return {
  title = "What survives a restart",
  kind = "predict",
  hints = {
    "An entry can be in three places: Redis's memory, the operating system's memory, and the disk. "
      .. "Where is each one when the fault comes?",
    "A kill wipes the first place, and a power cut the first two. SAVE puts everything on the "
      .. "disk as it is then, groups included. The append-only file is written at once and "
      .. "synced later.",
    "a loses all, and b what came after SAVE, its XACK too. c loses nothing. d keeps what was "
      .. "added before the 2 s went by. e loses nothing.",
  },

  problem = function()
    return prose.problem(PROBLEM, {
      a = adds("a", 1), b = adds("b", 1), c = adds("c", 1),
      d = adds("d", 1), late = adds("d", 11), e = adds("e", 1),
    })
  end,

  checks = {
    { name = "memory", title = "a kill, with no persistence" },
    { name = "snapshot", title = "a kill, after a snapshot" },
    { name = "kill", title = "a kill, with the append-only file" },
    { name = "powercut", title = "a power cut, with the append-only file" },
  },
}
