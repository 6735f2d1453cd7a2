/* Encodes and decodes two seconds of a noisy sweep with GSM 06.10. */
#include <stdio.h>

void *gsm_create(void);
void gsm_destroy(void *);
void gsm_encode(void *, short *, unsigned char *);
int gsm_decode(void *, unsigned char *, short *);

int main(void) {
    enum { SAMPLES = 160 };
    void *encoder = gsm_create();
    void *decoder = gsm_create();
    unsigned noise = 1;
    unsigned phase = 0;
    unsigned sum = 0;
    for (unsigned frame = 0; frame < 100; frame++) {
        short samples[SAMPLES];
        unsigned char packed[33];
        for (int i = 0; i < SAMPLES; i++) {
            noise = noise * 1664525 + 1013904223;
            phase += 300 + 7 * frame;
            samples[i] = (short)((int)(phase % 8192 + (noise >> 22)) - 4608);
        }
        gsm_encode(encoder, samples, packed);
        gsm_decode(decoder, packed, samples);
        sum = sum * 31 + (unsigned)samples[frame];
    }
    gsm_destroy(encoder);
    gsm_destroy(decoder);
    printf("%u\n", sum);
}
