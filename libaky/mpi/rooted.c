#include "libaky/mpi/rooted.h"

#include "libaky/mpi/comms.h"

/* This process's part in a collective. */
struct role {
    bool linked, root;
    uint32_t members; /* With the root, which on an inter-communicator is not among the peers. */
    uint32_t number;  /* What records give first: the members at the root, elsewhere the root's rank. */
    uint32_t comm;
};

static struct role find_role(const struct call *call, int root, MPI_Comm handle)
{
    const struct comm *comm = comm_find(call, handle);
    if (!comm || call->skipped)
        return (struct role){0};
    struct role role = {
        .root = comm_is_root(comm, root),
        .members = (uint32_t)comm->peers + comm->inter,
        .comm = (uint32_t)comm->id,
    };
    role.linked = comm_world_rank(comm, role.root ? 0 : root) >= 0;
    role.number = role.root ? role.members : (uint32_t)comm_world_rank(comm, root);
    return role;
}

/* If the call fails, the send record changes its type, so that a reader need not look ahead for that. */
static uint32_t withdrawn_header(const struct rooted *rooted)
{
    uint32_t layout = rooted->send_header & ((1 << RASTRO_TYPE_SHIFT) - 1);
    return (uint32_t)RASTRO_WITHDRAWN << RASTRO_TYPE_SHIFT | layout;
}

static void enter_as_sender(const struct call *call, struct rooted *rooted, const struct role *role,
                            uint32_t type, uint64_t bytes)
{
    call_enter_with(call, &(uint64_t){role->members}, NULL);
    if (role->members == 1)
        return;
    uint32_t upper = (uint32_t)(bytes >> 32);
    char *start = stream_reserve(call->stream);
    char *at = put_long_head(start, type, upper ? 0x4775555 : 0x47755, call->time);
    memcpy(&rooted->send_header, start, sizeof rooted->send_header);
    rooted->send_position = stream_position(call->stream, start);
    open_calls_set_withdrawal(rooted->send_position, withdrawn_header(rooted));
    at = put_pair(put_i(put_i(put_l(at, role->members), role->number), (uint32_t)bytes), role->comm);
    stream_commit(call->stream, upper ? put_pair(at, upper) : at);
}

/* The count and the type mean something only where the data is sent. */
static void enter(const struct call *call, struct rooted *rooted, const struct role *role, bool sends,
                  uint32_t send, MPI_Count count, MPI_Datatype type)
{
    *rooted = (struct rooted){.number = role->number, .comm = role->comm};
    if (role->linked && sends) {
        enter_as_sender(call, rooted, role, send, buffer_bytes(count, type));
        return;
    }
    call_enter(call);
    if (role->linked && role->members > 1)
        rooted->receive = send + 1;
}

void one_to_all_enter(const struct call *call, struct rooted *rooted, uint32_t send, MPI_Count count,
                      MPI_Datatype type, int root, MPI_Comm comm)
{
    struct role role = find_role(call, root, comm);
    enter(call, rooted, &role, role.root, send, count, type);
}

void all_to_one_enter(const struct call *call, struct rooted *rooted, uint32_t send, MPI_Count count,
                      MPI_Datatype type, int root, MPI_Comm comm)
{
    struct role role = find_role(call, root, comm);
    enter(call, rooted, &role, !role.root, send, count, type);
}

void rooted_returned(const struct call *call, const struct rooted *rooted)
{
    if (!result_moved_data(call->result)) {
        if (rooted->send_header)
            stream_replace_header(call->stream, rooted->send_position, withdrawn_header(rooted));
    } else if (rooted->receive) {
        char *at = put_head(stream_reserve(call->stream), rooted->receive, RASTRO_FIELDS_IWW, call->time);
        stream_commit(call->stream, put_pair(put_i(at, rooted->number), rooted->comm));
    }
}
