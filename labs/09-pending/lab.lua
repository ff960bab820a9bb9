local prose = require "prose"

local PROBLEM = [[
> XGROUP CREATE jobs mail $ MKSTREAM
{adds}

# No worker has started yet.
> XINFO GROUPS jobs
? backlog [pending lag] Pending counts only what was handed out. The {total} jobs that wait are the
  lag.

alice> XREADGROUP GROUP mail alice COUNT {read} STREAMS jobs >
alice> XACK jobs mail {done}-0
? ack XACK replies with how many entries it took off the pending list.
alice> XACK jobs mail {done}-0 {total}-0
? ack {done}-0 is no longer pending, and {total}-0 has never been handed out.
> XLEN jobs
? ack XACK deletes nothing, and nor does reading. All {total} entries are still there.
> XINFO GROUPS jobs
? backlog [pending lag] Of {total} entries, {read} were handed out and the rest are the lag. Of
  those {read}, one is acknowledged and the rest are pending.

# alice dies, and an hour goes by. For a read, the IDs of the entries are enough, or "empty".
> SIM CRASH alice
> SIM ADVANCE 1h
bob> XREADGROUP GROUP mail bob STREAMS jobs 0
? redelivery 0 reads the consumer's own pending entries, and bob has none. That is an empty list:
  only > replies nil.
bob> XREADGROUP GROUP mail bob COUNT 1 BLOCK 1000 STREAMS jobs >
? redelivery > gives only what the group has never handed out. No timeout brings alice's back, with
  BLOCK or without.
alice> XREADGROUP GROUP mail alice STREAMS jobs 0
? redelivery What she was given and did not acknowledge is still hers.
]]

return {
  title = "Pending, lag and length",
  kind = "predict",
  hints = {
    "Write the IDs in a row, and mark each one unread, pending or acknowledged as you go.",
    "Length counts all three kinds, lag the unread, pending the pending. Only XREADGROUP and XACK "
      .. "change a mark here: a crash or an hour changes nothing.",
    "At first pending is 0 and lag is the length. The second XACK finds nothing to do. bob's 0 is "
      .. "empty, his > is the first ID that alice did not get, and her 0 is all she got but one.",
  },

  problem = function()
    local read = sim.draw("read", 1, 3, 4)
    local total = read + sim.draw("unread", 1, 4, 7)
    local adds = {}
    for n = 1, total do adds[n] = ("> XADD jobs %d-0 n %d"):format(n, n) end
    return prose.problem(PROBLEM, {
      adds = table.concat(adds, "\n"),
      total = total,
      read = read,
      done = sim.draw("done", 1, 1, read),
    })
  end,

  checks = {
    { name = "backlog", title = "which number is the backlog" },
    { name = "ack", title = "what XACK does" },
    { name = "redelivery", title = "what comes back by itself" },
  },
}
