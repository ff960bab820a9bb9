-- Words for people: one whole sentence with named places, so that it can be translated.
--
--   say("{job} was sent after {ms} ms.", { job = job.key, ms = took })
--
-- Text that is joined with .. cannot be. To put sentences together, see prose.lua.
return sim.say
