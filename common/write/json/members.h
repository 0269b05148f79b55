/* The members of the JSON report. Each function writes those that it is named for. */
#ifndef TOPAJE_MEMBERS_H
#define TOPAJE_MEMBERS_H

#include "common/figures/figures.h"
#include "common/figures/path_tree.h"
#include "common/write/json/emit.h"

/* "state_types" and "states". */
void emit_states(struct emitter *json, const struct figures *figures);
void emit_call_paths(struct emitter *json, const struct path_tree *tree);
/* "inclusive" and "exclusive", and "baseline" if the tree was compared with one. */
void emit_path_times(struct emitter *json, const struct path_tree *tree, const struct path_row *row);
/* "ranks" and "imbalance". */
void emit_ranks(struct emitter *json, const struct figures *figures);
/* Nothing without --analyse. */
void emit_analysis(struct emitter *json, const struct writing *writing);
void emit_containers(struct emitter *json, const struct figures *figures);
void emit_messages(struct emitter *json, const struct figures *figures);
void emit_collectives(struct emitter *json, const struct figures *figures);
void emit_matrix(struct emitter *json, const struct figures *figures);
/* Nothing without several baselines. */
void emit_scaling(struct emitter *json, const struct scaling *scaling);
void emit_comparison(struct emitter *json, const struct comparison *comparison);

/* The parts of "analysis" that come from the account: "time", "efficiency" and "gpu"; one of its findings;
 * and the members of its "absent". */
void emit_time_account(struct emitter *json, const struct writing *writing);
void emit_efficiency(struct emitter *json, const struct account *account);
void emit_gpu_account(struct emitter *json, const struct writing *writing);
void emit_loss(struct emitter *json, const struct defs *defs, const struct loss *loss);
void emit_account_reasons(struct emitter *json, const struct account *account);

/* "count" and "bytes", which is null if there are links and none has a size. */
void emit_volume(struct emitter *json, const struct volume *volume);

#endif
