/* A small versioned library that predicts tides, and shows symgate at work. */
#ifndef TIDE_H
#define TIDE_H

struct tide;

enum tide_unit { TIDE_METRES, TIDE_FEET };

struct tide_options {
    enum tide_unit unit;
    double mean_level;
    int reserved[4];
};

extern const char *const tide_ports[2];

/* Returns null for an unknown port. */
struct tide *tide_open(const char *port, const struct tide_options *options);
double tide_height(const struct tide *tide, long minutes);
long tide_next_high(const struct tide *tide, long minutes);
void tide_close(struct tide *tide);

#endif
