local prose = require "prose"

local PROBLEM = [[
# Explicit and partial IDs.
> XADD s {old}-{seq} n 1
> XADD s {old}-* n 2
? explicit ms-* keeps the milliseconds, and takes the next free sequence number.
> XADD s {old}-{seq} n 3
? explicit A new ID must be greater than the last one in the stream, so this is refused.
> XADD s {new}-* n 4
? explicit {new} is greater than {old}, as a number, and in a new millisecond the sequence starts
  at 0.

# Which is greater?
> XADD s {new}-9 n 5
> XADD s {new}-{high} n 6
? order IDs are compared as two numbers, not as text, and {high} is greater than 9.
> XREVRANGE s + - COUNT 1
? order XREVRANGE starts from the greatest ID: by milliseconds, then by sequence, as numbers.

# Ranges. Here the IDs of the entries are enough.
> XRANGE s {old} {old}
? range An end ID without a sequence means the highest sequence. Only a start ID means -0.
> XRANGE s ({old}-{seq} {new}-0
? range The ( leaves that one ID out. The end is included.

# The clock stands at 1700000000000, and moves only with SIM.
> XADD t * n 1
> SIM ADVANCE {wait}
> XADD t * n 2
? clock * takes the clock's milliseconds, and in a new millisecond the sequence starts at 0.
> XADD t * n 3
? clock The clock has not moved, so the sequence goes up.
> SIM CLOCK -{back}s
> XADD t * n 4
? clock IDs never go down. While the clock is behind the last ID, Redis keeps that ID's
  milliseconds and counts on.
]]

return {
  title = "IDs: milliseconds and a sequence",
  kind = "predict",
  hints = {
    "An ID is a pair of numbers. Keep the stream's last ID written down as you go.",
    "Whatever the clock says and whatever you ask for, a new ID must be greater than the last. A "
      .. "range makes itself as wide as a missing sequence allows.",
    "After 95-3, '95-*' gives 95-4 and '95-3' an error. 'XRANGE s 95 95' is all of millisecond 95. "
      .. "When the clock has stepped back, * gives the last ID with its sequence one higher.",
  },

  problem = function()
    return prose.problem(PROBLEM, {
      old = sim.draw("old", 1, 60, 99),
      new = sim.draw("new", 1, 100, 199),
      seq = sim.draw("seq", 1, 1, 7),
      high = sim.draw("high", 1, 10, 29),
      wait = sim.draw("wait", 1, 2, 99) * 10,
      back = sim.draw("back", 1, 2, 9),
    })
  end,

  checks = {
    { name = "explicit", title = "explicit and partial IDs" },
    { name = "order", title = "the order of IDs" },
    { name = "range", title = "the ends of a range" },
    { name = "clock", title = "a clock that stands still or steps back" },
  },
}
