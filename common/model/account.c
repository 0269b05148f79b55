#include "common/model/account.h"

const char *const loss_keys[LOSS_KINDS] = {"serial", "thread_imbalance", "lock", "starvation", "runtime",
                                           "io",     "gpu_idle",         "copy", "gpu_calls"};

const char *const level_keys[EFFICIENCY_LEVELS] = {NULL, "mpi", "threads", "device"};

const struct figure_name omission_names[OMISSIONS] = {
    {"without_states", "with no state"},
    {"without_work", "that only wait or call MPI, or whose code is not traced"},
    {"no_workers", "that run no tasks"},
};

bool level_has_factor(enum efficiency_level level, size_t factor)
{
    if (factor <= EFFICIENCY_COMMUNICATION)
        return true;
    return factor < EFFICIENCY_KINDS ? level <= LEVEL_MPI : level == LEVEL_DEVICE;
}

struct figure_name factor_name(size_t factor)
{
    const char *name = factor == EFFICIENCY_OFFLOAD ? "offload" : "orchestration";
    return factor < EFFICIENCY_KINDS ? efficiency_names[factor] : (struct figure_name){name, name};
}

bool trace_omits_calls(const struct defs *defs)
{
    for (uint32_t id = 0; id < defs->values.count; id++)
        if (value_at(defs, id)->meaning.construct == CONSTRUCT_BURST_MODE)
            return true;
    return false;
}

__int128_t account_total(const struct account *account, enum time_role role, bool on_gpus)
{
    __int128_t total = 0;
    for (size_t i = 0; i < account->thread_count + account->gpu_count; i++)
        if (account->timelines[i].gpu == on_gpus)
            total += account->timelines[i].times[role];
    return total;
}

const char *why_no_losses(const struct account *account)
{
    if (account->absent)
        return account->absent;
    return account->no_losses ? account->no_losses : "no known loss costs 1 % of the timelines' time";
}

static struct any_finding of_wait(const struct finding *wait)
{
    return (struct any_finding){
        wait, NULL, wait->worst.from, wait->worst.to, {wait->cause, wait->worst.waiter}};
}

static struct any_finding of_loss(const struct loss *loss)
{
    return (struct any_finding){
        NULL, loss, loss->worst.from, loss->worst.to, {loss->worst.process, loss->worst.process}};
}

size_t merge_findings(struct any_finding merged[MAX_FINDINGS], const struct analysis *analysis,
                      const struct account *account)
{
    const struct finding *wait = analysis->findings, *waits_end = wait + analysis->finding_count;
    const struct loss *loss = account->losses, *losses_end = loss + account->loss_count;
    size_t count = 0;
    for (; count < MAX_FINDINGS && (wait < waits_end || loss < losses_end); count++) {
        if (loss == losses_end || (wait < waits_end && wait->time >= loss->time))
            merged[count] = of_wait(wait++);
        else
            merged[count] = of_loss(loss++);
    }
    return count;
}
