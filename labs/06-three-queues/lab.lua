local prose = require "prose"

local PROBLEM = [[
# Three workers take the same jobs: lia from a list, pam from a channel, sam from a stream.
pam> SUBSCRIBE channel
> XGROUP CREATE stream workers $ MKSTREAM

# Job {first} is sent to all three, and each worker takes it.
> RPUSH list job{first}
> PUBLISH channel job{first}
> XADD stream {first}-0 job job{first}
lia> LPOP list
sam> XREADGROUP GROUP workers sam STREAMS stream >

# The outage: all three die before they have done the job.
> SIM CRASH lia
> SIM CRASH pam
> SIM CRASH sam

# Job {second} is sent while they are down.
> RPUSH list job{second}
? list RPUSH replies with the list's length. LPOP took job{first} out, so only job{second} is there.
> PUBLISH channel job{second}
? pubsub PUBLISH replies with how many subscribers got the message. With none, it is gone.
> XADD stream {second}-0 job job{second}
> XLEN stream
? stream Reading removes nothing from a stream, so both jobs are there.

# They come back. Predict all that each one gets.
lia> LPOP list
? list job{first} left Redis when it was popped, and died with lia. job{second} waited for her.
lia> LPOP list
? list Nothing puts a popped job back: job{first} is lost.
pam> SUBSCRIBE channel
? pubsub She gets the confirmation and nothing more. A channel stores nothing, so both jobs are
  lost.
sam> XREADGROUP GROUP workers sam STREAMS stream 0
? stream With 0, sam reads what he was given and has not acknowledged: job{first}.
sam> XREADGROUP GROUP workers sam STREAMS stream >
? stream With >, he reads what the group has not yet been given: job{second}.
]]

return {
  title = "One outage, three queues",
  kind = "predict",
  hints = {
    "For each of the three, ask: where is the first job while its worker has it? Where is the "
      .. "second while the worker is down?",
    "A list keeps a job until it is popped. A channel keeps nothing. A stream keeps everything, "
      .. "and its group remembers who has what.",
    "lia gets only the second job, then (nil). PUBLISH reaches 0 subscribers, and pam gets "
      .. "only the three lines that she got before. sam gets the first job with 0, and the "
      .. "second with >.",
  },

  problem = function()
    local first = sim.draw("first", 1, 11, 89)
    return prose.problem(PROBLEM, { first = first, second = first + sim.draw("gap", 1, 1, 9) })
  end,

  checks = {
    { name = "list", title = "what a list keeps" },
    { name = "pubsub", title = "what a channel keeps" },
    { name = "stream", title = "what a stream keeps" },
  },
}
