/* The real event loop, on SDL's dummy driver. A timer inside the loop plays the person: each of its
 * acts waits until the one before has had its effect. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>
#include <glib/gstdio.h>

#include "view/painter/pango_text.h"
#include "view/panes/layout.h"
#include "view/window/window.h"

enum { WIDTH = 1280, HEIGHT = 800, PATIENCE = 6000, ACTS = 8 };

#define SCRIPT "for n = 1, 6 do redis.call('XADD', 'jobs', '*', 'n', n) end\n"

typedef struct {
    Viewer *viewer;
    char *path;
    int act, waited;
} Person;

static void press(SDL_Keycode key) {
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.sym = key}});
}

static void type_text(const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    g_strlcpy(event.text.text, text, sizeof event.text.text);
    SDL_PushEvent(&event);
}

static void drag_scrubber_to_the_end(Viewer *viewer) {
    g_autoptr(Shaper) shaper = shaper_new();
    g_autoptr(Scene) scene = layout_scene(viewer, &shaper->measurer, WIDTH, HEIGHT, 1);
    const Hit *hit = &g_array_index(scene->hits, Hit, 0);
    while (hit->intent.kind != INTENT_SCRUB) hit++;
    int x = (int)hit->rect.x + 5, y = (int)hit->rect.y + 5;
    SDL_PushEvent(&(SDL_Event){
        .button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = x, .y = y}});
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = WIDTH - 1, .y = 0}});
    SDL_PushEvent(&(SDL_Event){.type = SDL_MOUSEBUTTONUP});
}

static bool is_painted(bool dark) {
    const uint32_t *pixels = SDL_GetWindowSurface(SDL_GetWindowFromID(1))->pixels;
    return (pixels[0] & 0xffffff) == theme_colour(INK_PAGE, dark);
}

static bool took_effect(const Person *person) {
    const Viewer *viewer = person->viewer;
    switch (person->act) {
    case 0: return is_painted(false);
    case 1: return viewer->step == 2 && is_painted(true);
    case 2: return viewer->step == 6;
    case 3:
        return viewer->step == 7 &&
               str_equal(recording_step(viewer->recording, 7)->words[1], STR("邮件"));
    case 4: return viewer->step == 0 && !viewer->prompt;
    case 5: return viewer->step == 7 && !viewer->playing;
    case 6: return viewer->recording->run->error;
    default: return !viewer->recording->run->error;
    }
}

static void act(const Person *person) {
    switch (person->act) {
    case 0:
        for (int i = 0; i < 3; i++) press(SDLK_RIGHT);
        press(SDLK_LEFT);
        type_text("t");
        break;
    case 1: drag_scrubber_to_the_end(person->viewer); break;
    case 2:
        press(SDLK_RETURN);
        type_text("XLEN 邮件箱");
        press(SDLK_BACKSPACE);
        press(SDLK_RETURN);
        break;
    case 3:
        press(SDLK_ESCAPE);
        press(SDLK_HOME);
        break;
    case 4:
        for (int i = 0; i < 5; i++) type_text(".");
        type_text(" ");
        break;
    case 5: g_file_set_contents(person->path, "if n != 1 then end\n", -1, NULL); break;
    case 6: g_file_set_contents(person->path, SCRIPT, -1, NULL); break;
    default: type_text("q");
    }
}

static gboolean play_person(void *data) {
    Person *person = data;
    if (person->act < ACTS && took_effect(person)) {
        act(person);
        person->act++;
    } else if (++person->waited > PATIENCE) {
        SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    }
    return G_SOURCE_CONTINUE;
}

static void a_person_steps_scrubs_types_plays_saves_and_quits(G_GNUC_UNUSED void **state) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "script.lua", NULL);
    assert_true(g_file_set_contents(path, SCRIPT, -1, NULL));
    g_autoptr(Viewer) viewer = viewer_new(recording_open(path, NULL, 1, NULL, NULL));
    Person person = {.viewer = viewer, .path = path};
    guint timer = g_timeout_add(20, play_person, &person);
    assert_true(window_run(viewer, NULL, WIDTH, HEIGHT, NULL));
    g_source_remove(timer);
    g_remove(path);
    g_rmdir(folder);
    assert_int_equal(person.act, ACTS);
    assert_true(person.waited <= PATIENCE);
}

static void turn_wheel_at(int x, int y) {
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}});
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}});
}

static gboolean turn_wheel_and_quit(G_GNUC_UNUSED void *unused) {
    turn_wheel_at(WIDTH / 4, HEIGHT / 2);
    turn_wheel_at(WIDTH - 100, HEIGHT / 2);
    turn_wheel_at(WIDTH - 100, HEIGHT / 2);
    type_text("q");
    return G_SOURCE_REMOVE;
}

static void the_wheel_scrolls_the_script_and_elsewhere_steps(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer =
        viewer_new(recording_open("labs/demos/xclaim.lua", NULL, 1, NULL, NULL));
    g_idle_add(turn_wheel_and_quit, NULL);
    assert_true(window_run(viewer, NULL, WIDTH, HEIGHT, NULL));
    assert_int_equal(viewer->step, 1);
    assert_int_equal(viewer->scroll, 6);
}

static int count_wake_up(void *count, SDL_Event *event) {
    if (event->type == SDL_USEREVENT) g_atomic_int_inc((int *)count);
    return 0;
}

static gboolean quit(void *viewer) {
    ((Viewer *)viewer)->quit = true;
    return G_SOURCE_REMOVE;
}

/* It wakes for this test's timer and a frame or two. A loop that spins wakes thousands of
 * times. */
static void a_paused_window_sleeps(G_GNUC_UNUSED void **state) {
    g_autoptr(Viewer) viewer = viewer_new(recording_open(NULL, NULL, 1, NULL, NULL));
    int wake_ups = 0;
    SDL_Init(SDL_INIT_EVENTS);
    SDL_AddEventWatch(count_wake_up, &wake_ups);
    g_timeout_add(700, quit, viewer);
    assert_true(window_run(viewer, NULL, WIDTH, HEIGHT, NULL));
    assert_in_range(wake_ups, 0, 12);
}

int main(void) {
    g_setenv("SDL_VIDEODRIVER", "dummy", TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_person_steps_scrubs_types_plays_saves_and_quits),
        cmocka_unit_test(the_wheel_scrolls_the_script_and_elsewhere_steps),
        cmocka_unit_test(a_paused_window_sleeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
