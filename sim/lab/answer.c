#include "lab/answer.h"

#include "transcript/transcript.h"

bool answer_blame(Run *run, const Source *answer, int line, const char *sentence,
                  const Place *places) {
    run->error_source = answer;
    run->error_line = line;
    return source_blame(&run->error, STATUS_WRONG, answer, line, sentence, places);
}

bool answer_play(const Source *answer, const RunOptions *options, Run *run) {
    if (transcript_play(answer, run->world, options->output, options->output_context,
                        &run->error_line, &run->error))
        return true;
    run->error->code = STATUS_WRONG;
    run->error_source = answer;
    return false;
}
