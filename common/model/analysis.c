#include "common/model/analysis.h"

const struct figure_name wait_names[WAIT_KINDS] = {
    {"late_sender", "late sender"}, {"late_receiver", "late receiver"},   {"barrier", "barrier"},
    {"all_to_all", "all-to-all"},   {"late_broadcast", "late broadcast"}, {"early_reduce", "early reduce"},
    {"finalize", "finalize"},
};

const struct figure_name efficiency_names[EFFICIENCY_KINDS] = {
    {"parallel", "parallel"},           {"load_balance", "load balance"}, {"communication", "communication"},
    {"serialisation", "serialisation"}, {"transfer", "transfer"},
};
