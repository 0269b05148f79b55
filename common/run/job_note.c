#include "common/run/job.h"

void job_note(const struct job *job, const char *format, ...)
{
    char text[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (job->note)
        job->note(job->progress.user, text);
}
