#include "common/model/reader.h"

void reading_add_stream(struct reading *reading, enum stream_order order, uint32_t process)
{
    REACH(reading->streams, reading->stream_capacity, reading->stream_count);
    reading->streams[reading->stream_count++] = (struct stream_info){order, process};
}
