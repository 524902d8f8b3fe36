#include "tide.h"

#include <stdlib.h>
#include <string.h>

enum { PERIOD_MINUTES = 745 };

/* Programs only hold pointers to it, so it may change freely. */
struct tide {
    double range;
    struct tide_options options;
};

const char *const tide_ports[2] = {"Brest", "Dover"};
static const double ranges[2] = {5.9, 6.0};

/* tide_open gained its options in 2.1. Programs built before that keep the first version. */
__asm__(".symver tide_open_2_1, tide_open@@TIDE_2.1");
struct tide *tide_open_2_1(const char *port, const struct tide_options *options) {
    for (int i = 0; i < 2; i++) {
        struct tide *tide = strcmp(port, tide_ports[i]) ? NULL : malloc(sizeof *tide);
        if (tide) {
            *tide = (struct tide){ranges[i], *options};
            return tide;
        }
    }
    return NULL;
}

__asm__(".symver tide_open_2_0, tide_open@TIDE_2.0");
struct tide *tide_open_2_0(const char *port) {
    return tide_open_2_1(port, &(struct tide_options){TIDE_METRES, 0, {0}});
}

double tide_height(const struct tide *tide, long minutes) {
    double phase = (double)(minutes % PERIOD_MINUTES) / PERIOD_MINUTES - 0.5;
    double metres = tide->options.mean_level + tide->range * (4 * phase * phase - 0.5);
    return tide->options.unit == TIDE_FEET ? metres / 0.3048 : metres;
}

long tide_next_high(const struct tide *tide, long minutes) {
    (void)tide;
    return minutes - minutes % PERIOD_MINUTES + PERIOD_MINUTES;
}

void tide_close(struct tide *tide) { free(tide); }
