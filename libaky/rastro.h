/* The rastro file layout and libaky's records, shared by the tracer and rst2paje (docs/rastro.md).
 *
 * A record is a header word, an optional time base, the time, further words of field codes, then the
 * values, padded to 4 bytes. Writers order the fields d, l, f, i, w, c, s. */
#ifndef LIBAKY_RASTRO_H
#define LIBAKY_RASTRO_H

#include <stdint.h>

enum rastro_code {
    RASTRO_S = 1, /* Bytes and a NUL, then padding. */
    RASTRO_D,     /* double */
    RASTRO_F,     /* float */
    RASTRO_L,     /* uint64_t */
    RASTRO_W,     /* uint16_t */
    RASTRO_C,     /* uint8_t */
    RASTRO_I,     /* uint32_t */
};

enum {
    RASTRO_TYPE_SHIFT = 18,
    RASTRO_LAST = 1 << 17,      /* In a header: no further word of codes follows. */
    RASTRO_NEW_BASE = 1 << 16,  /* In a header: seconds and ticks per second follow. */
    RASTRO_MORE_LAST = 1 << 29, /* RASTRO_LAST for a further word. */
    RASTRO_HEADER_CODES = 4,
    RASTRO_MORE_CODES = 7,
    RASTRO_TYPES = 1 << 14,
    RASTRO_MAX_STRING = 99, /* The most that librastro reads; longer names are split. */
};

/* Field codes as hex digits, first field highest. */
enum {
    RASTRO_FIELDS_NONE = 0,
    RASTRO_FIELDS_S = 0x1000,
    RASTRO_FIELDS_I = 0x7000,
    RASTRO_FIELDS_L = 0x4000,
    RASTRO_FIELDS_LI = 0x4700,
    RASTRO_FIELDS_LII = 0x4770,
    RASTRO_FIELDS_III = 0x7770,
    RASTRO_FIELDS_LIII = 0x4777,
    RASTRO_FIELDS_LIIW = 0x4775,
    RASTRO_FIELDS_WW = 0x5500,
    RASTRO_FIELDS_IWW = 0x7550,
    RASTRO_FIELDS_LWW = 0x4550,
    RASTRO_FIELDS_LIWW = 0x4755,
    RASTRO_FIELDS_LLS = 0x4410,
    RASTRO_FIELDS_LLLI = 0x4447,
    RASTRO_FIELDS_LLLL = 0x4444,
    RASTRO_MODULE_CODES = 0x4471,  /* Those of its path follow. */
    RASTRO_FORMAT_CODES = 0x47771, /* More than a header holds. */
};

/* The header of a record of at most four fields, with no new time base. */
#define RASTRO_HEADER(type, fields) ((uint32_t)(type) << RASTRO_TYPE_SHIFT | RASTRO_LAST | (uint32_t)(fields))

/* Fields in brackets came with format version 1. Old readers count the l and i fields of some records,
 * so there a new number is a "pair": two w fields, low half first. A size is its i field, and a last
 * pair for the upper 32 bits if there is one. Ranks are those of MPI_COMM_WORLD. */
enum rastro_type {
    RASTRO_MPI_START = 1000, /* Second record of a rank's first thread. */

    RASTRO_SEND = 5000, /* l mark, i receiver, i size, [w tag | pairs: tag, communicator, upper size] */
    RASTRO_RECEIVE,     /* [l request, if it was posted], i sender, [i tag, i communicator] */

    /* Sends: l members, i members (root) or root (others), i size, [pairs: communicator, upper size].
     * Receives: i members (root) or root (others), [pair: communicator]. */
    RASTRO_SCATTER_SEND,
    RASTRO_SCATTER_RECEIVE,
    RASTRO_GATHER_SEND,
    RASTRO_GATHER_RECEIVE,
    RASTRO_BCAST_SEND,
    RASTRO_BCAST_RECEIVE,
    RASTRO_REDUCE_SEND,
    RASTRO_REDUCE_RECEIVE,

    RASTRO_FORMAT = 6000,     /* l run, i version, i ranks, i flags, s RASTRO_SIGNATURE */
    RASTRO_CLOCK,             /* l local time, l rank 0's time: at the start, then at the end; 0 if unknown */
    RASTRO_POSTED,            /* l request. An MPI_Irecv has it as the l field of its enter instead. */
    RASTRO_RECEIVE_CANCELLED, /* l request */
    RASTRO_SEND_CANCELLED,    /* l mark */
    RASTRO_REGION_ENTER,      /* s... name */
    RASTRO_REGION_LEAVE,      /* s... name */
    RASTRO_COUNTER,           /* d value, s... name */
    RASTRO_FLUSH_ENTER,
    RASTRO_FLUSH_LEAVE,

    /* These came with version 2.
     * l communicator, l sent, l received, [l request], i members, i root, w operation, w flags */
    RASTRO_COLLECTIVE,
    RASTRO_COLLECTIVE_DONE, /* l request */
    RASTRO_SEND_DONE,       /* l mark */
    RASTRO_WITHDRAWN,       /* Was the send record of a collective that failed. */

    /* These came with version 3, in which the first pair of each call's enter is the number of its site. */
    RASTRO_MODULE, /* l size, l time of modification, i number, s build id, s... path */
    RASTRO_SITE,   /* l offset of the return address, i number, i module, i site of the caller */

    RASTRO_STOP = 16382,
    RASTRO_INIT, /* l rank, l thread, s host */

#define CALL(type, name) RASTRO_##name = (type),
#include "libaky/calls.def"
#undef CALL
};

#define RASTRO_SIGNATURE "libaky"
#define RASTRO_NO_ROOT UINT32_MAX

enum {
    RASTRO_VERSION = 3,
    RASTRO_FLAG_CANCELS_SENDS = 1, /* Some thread of this process wrote a RASTRO_SEND_CANCELLED. */
    RASTRO_FLAG_SKIPS_CALLS = 2,   /* The user had some calls left out. */
    RASTRO_COLLECTIVE_INTER = 1,   /* A flag of RASTRO_COLLECTIVE: it is on an inter-communicator. */
};

#endif
