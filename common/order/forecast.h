/*
 * The seam between decoding and merging. A merge needs a stream's next batch when it has taken the latest
 * event of the last, so the order of its needs is known, and a thread can read the batches ahead in that
 * order.
 */
#ifndef TOPAJE_FORECAST_H
#define TOPAJE_FORECAST_H

#include "common/order/source.h"

struct forecast;

struct forecast *forecast_open(struct source *source);
/* source_next(), for a merge that starts with each stream in turn and then asks only as it runs out. */
bool forecast_next(struct forecast *forecast, struct events *batch);
void forecast_close(struct forecast *forecast);

#endif
