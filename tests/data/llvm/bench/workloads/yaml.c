/* Parses a list of records with LibYAML. Its structs are only given room here. */
#include <stdio.h>

typedef struct {
    int type;
    long rest[255];
} Room;

int yaml_parser_initialize(Room *);
void yaml_parser_set_input_string(Room *, const char *, size_t);
int yaml_parser_parse(Room *, Room *);
void yaml_event_delete(Room *);
void yaml_parser_delete(Room *);

int main(void) {
    enum { STREAM_END = 2 };
    static char text[100000];
    static size_t length;
    for (int i = 0; length < sizeof text - 200; i++)
        length += (size_t)snprintf(text + length, 200,
                                   "- name: item %d\n  tags: [red, \"a\\tb\", %d]\n"
                                   "  note: |\n    two lines\n    of text # %d\n",
                                   i, i * i, i);
    Room parser;
    Room event;
    int events = 0;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, text, length);
    for (int type = 0; type != STREAM_END; events++) {
        if (!yaml_parser_parse(&parser, &event))
            return 1;
        type = event.type;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    printf("%d\n", events);
}
