#include "view/window/window.h"

#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>
#include <gio/gio.h>
#include <locale.h>

#include "base/kit.h"
#include "base/os.h"
#include "view/control/keyboard.h"
#include "view/control/pointer.h"
#include "view/painter/painter.h"
#include "view/panes/layout.h"

enum { FRAME_US = 16000 };

typedef struct {
    Viewer *viewer;
    Listener *listener; /* or NULL */
    SDL_Window *window;
    Shaper *shaper;
    Scene *scene; /* on the screen now */
    Hit dragged;  /* the scrubber, while it is held */
    int64_t ticked_us, drawn_us;
    int64_t due_us; /* when to draw again; INT64_MAX if only something new calls for it */
} Window;

static SDL_Surface *wrap(cairo_surface_t *image, uint32_t format) {
    return SDL_CreateRGBSurfaceWithFormatFrom(
        cairo_image_surface_get_data(image), cairo_image_surface_get_width(image),
        cairo_image_surface_get_height(image), 32, cairo_image_surface_get_stride(image), format);
}

/* Pixels to each of the units in which SDL gives the window's size and the pointer's place. */
static double density_of(const Window *window) {
    int width;
    SDL_GetWindowSize(window->window, &width, NULL);
    const SDL_Surface *screen = SDL_GetWindowSurface(window->window);
    return screen ? (double)screen->w / width : 1;
}

static void draw(Window *window) {
    SDL_Surface *screen = SDL_GetWindowSurface(window->window);
    if (!screen) return;
    scene_free(window->scene);
    window->scene = layout_scene(window->viewer, &window->shaper->measurer, screen->w, screen->h,
                                 density_of(window));
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, screen->w, screen->h);
    paint_scene(image, window->shaper, window->scene, window->viewer->dark);
    SDL_Surface *picture = wrap(image, SDL_PIXELFORMAT_RGB888);
    SDL_BlitSurface(picture, NULL, screen, NULL);
    SDL_FreeSurface(picture);
    cairo_surface_destroy(image);
    SDL_UpdateWindowSurface(window->window);
}

static void redraw_soon(Window *window) {
    window->due_us = MIN(window->due_us, window->drawn_us + FRAME_US);
}

/* Time is told before each event, so that a wait is not counted towards the step that ends it. */
static int tick(Window *window) {
    int64_t now_us = g_get_monotonic_time();
    if (window->listener) listener_catch_up(window->listener);
    int wait_ms = viewer_tick(window->viewer, (double)(now_us - window->ticked_us) / 1000);
    window->ticked_us = now_us;
    return wait_ms;
}

static bool point(Window *window, int x, int y, bool pressed) {
    return pointer_move(window->viewer, window->scene, &window->dragged, x * density_of(window),
                        y * density_of(window), pressed);
}

/* A key that types a character arrives a second time as text, in the person's own layout. */
static void press(Window *window, SDL_Keysym key) {
    const char *name = SDL_GetKeyName(key.sym == SDLK_KP_ENTER ? SDLK_RETURN : key.sym);
    if (key.mod & KMOD_CTRL && key.sym == SDLK_v) {
        char *pasted = SDL_GetClipboardText();
        viewer_do(window->viewer, (Intent){.kind = INTENT_PROMPT});
        keyboard_type(window->viewer, pasted);
        SDL_free(pasted);
    } else if (key.mod & KMOD_CTRL && key.sym == SDLK_c) {
        viewer_do(window->viewer, (Intent){.kind = INTENT_COPY});
    } else if (g_utf8_strlen(name, -1) > 1) {
        keyboard_press(window->viewer, name);
    }
}

/* Returns whether the picture has to change. */
static bool handle(Window *window, const SDL_Event *event) {
    Viewer *viewer = window->viewer;
    switch (event->type) {
    case SDL_QUIT: viewer->quit = true; return false;
    case SDL_KEYDOWN: press(window, event->key.keysym); return true;
    case SDL_TEXTINPUT: keyboard_type(viewer, event->text.text); return true;
    case SDL_MOUSEMOTION: return point(window, event->motion.x, event->motion.y, false);
    case SDL_MOUSEBUTTONDOWN:
        return point(window, event->button.x, event->button.y,
                     event->button.button == SDL_BUTTON_LEFT);
    case SDL_MOUSEBUTTONUP: window->dragged = (Hit){0}; return false;
    case SDL_MOUSEWHEEL:
        pointer_turn_wheel(viewer, window->scene, event->wheel.y, SDL_GetModState() & KMOD_CTRL);
        return true;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE) viewer->pointer_x = -1;
        return true;
    default: return false;
    }
}

static void handle_events(Window *window) {
    Viewer *viewer = window->viewer;
    bool full_screen = viewer->full_screen;
    /* SDL_PollEvent can stop short of the queue's end, and what it left would cut each sleep short.
     */
    SDL_PumpEvents();
    for (SDL_Event event;
         SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;) {
        tick(window);
        if (handle(window, &event)) redraw_soon(window);
    }
    g_autofree char *copied = g_steal_pointer(&viewer->clipboard);
    if (copied) SDL_SetClipboardText(copied);
    if (viewer->full_screen != full_screen)
        SDL_SetWindowFullscreen(window->window,
                                viewer->full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

typedef struct {
    GPollFD *descriptors;
    guint count;
    int timeout_ms;
} Poll;

static void *poll_then_wake(void *data) {
    const Poll *poll = data;
    g_poll(poll->descriptors, poll->count, poll->timeout_ms);
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    return NULL;
}

/* SDL and GLib each want to be the one that sleeps, and neither can watch the other's descriptors.
 * So a thread sleeps on GLib's, and whichever wakes first wakes the other. Nothing is polled. */
static int sleep_on_both(GPollFD *descriptors, guint count, int timeout_ms) {
    int ready = g_poll(descriptors, count, 0);
    if (ready || timeout_ms == 0) return ready;
    GThread *sleeper =
        g_thread_new("poll", poll_then_wake, &(Poll){descriptors, count, timeout_ms});
    SDL_WaitEvent(NULL);
    g_main_context_wakeup(NULL);
    g_thread_join(sleeper);
    return g_poll(descriptors, count, 0);
}

static gboolean ring(G_GNUC_UNUSED void *unused) {
    return G_SOURCE_CONTINUE;
}

static void wait_for_news(Window *window) {
    int64_t left_ms = (window->due_us - g_get_monotonic_time()) / 1000 + 1;
    guint alarm =
        window->due_us == INT64_MAX ? 0 : g_timeout_add((guint)MAX(left_ms, 0), ring, NULL);
    if (g_main_context_iteration(NULL, TRUE)) redraw_soon(window);
    if (alarm) g_source_remove(alarm);
}

static void run_loop(Window *window) {
    g_main_context_set_poll_func(NULL, sleep_on_both);
    while (!window->viewer->quit) {
        if (g_get_monotonic_time() >= window->due_us) {
            int wait_ms = tick(window);
            window->drawn_us = window->ticked_us;
            window->due_us =
                wait_ms < 0 ? INT64_MAX : window->drawn_us + MAX(wait_ms * 1000L, FRAME_US);
            draw(window);
        }
        wait_for_news(window);
        handle_events(window);
    }
    g_main_context_set_poll_func(NULL, NULL);
}

static void on_file_event(G_GNUC_UNUSED GFileMonitor *monitor, G_GNUC_UNUSED GFile *file,
                          G_GNUC_UNUSED GFile *other, GFileMonitorEvent event, void *viewer) {
    if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT) viewer_reload(viewer);
}

static GFileMonitor *watch_script(Viewer *viewer) {
    const Recording *recording = viewer->recording;
    if (!recording->what || !g_file_test(recording->target->source->name, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *path = os_real_path(recording->target->source->name);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    GFileMonitor *monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
    if (monitor) g_signal_connect(monitor, "changed", G_CALLBACK(on_file_event), viewer);
    return monitor;
}

static SDL_Window *open_window(int width, int height) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_Rect desktop;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_GetDisplayUsableBounds(0, &desktop) != 0) return NULL;
    /* X11 takes pixels as they are. SDL would send them through OpenGL, which is slow with no GPU.
     */
    if (!strcmp(SDL_GetCurrentVideoDriver(), "x11"))
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if (width == 0) {
        width = MIN(desktop.w, MAX(1280, desktop.w * 3 / 4));
        height = MIN(desktop.h, MAX(800, desktop.h * 3 / 4));
    }
    SDL_Window *window = SDL_CreateWindow("", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                          height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window) return NULL;
    /* In any other locale SDL encodes the title in a way that X11's tools cannot search. */
    g_autofree char *locale = g_strdup(setlocale(LC_CTYPE, NULL));
    setlocale(LC_CTYPE, "C");
    SDL_SetWindowTitle(window, "streamlab");
    setlocale(LC_CTYPE, locale);
    SDL_SetWindowMinimumSize(window, WINDOW_LEAST_WIDTH, WINDOW_LEAST_HEIGHT);
    g_autofree char *path = kit_path("assets/icon.png");
    cairo_surface_t *logo = cairo_image_surface_create_from_png(path);
    SDL_Surface *icon = wrap(logo, SDL_PIXELFORMAT_ARGB8888);
    SDL_SetWindowIcon(window, icon);
    SDL_FreeSurface(icon);
    cairo_surface_destroy(logo);
    return window;
}

static bool refuse(GError **error, const char *cause) {
    fail_with(
        error, STATUS_USAGE,
        "No window can be opened: {cause}.\nWithout one, 'streamlab view ... --export OUT.png' "
        "makes a picture,\nand 'streamlab run ... --trace' prints every step.",
        PLACE(cause, cause));
    SDL_Quit();
    return false;
}

bool window_run(Viewer *viewer, Listener *listener, int width, int height, GError **error) {
    bool chosen = g_getenv("SDL_VIDEODRIVER");
    g_autofree char *no_display = say("there is no display"),
                    *no_answer = say("the display does not answer");
    if (!chosen && !g_getenv("DISPLAY") && !g_getenv("WAYLAND_DISPLAY"))
        return refuse(error, no_display);
    Window window = {.viewer = viewer,
                     .listener = listener,
                     .window = open_window(width, height),
                     .ticked_us = g_get_monotonic_time()};
    if (!window.window) return refuse(error, SDL_GetError());
    /* SDL's last resort is a driver that shows nothing. */
    if (!chosen && !strcmp(SDL_GetCurrentVideoDriver(), "offscreen"))
        return refuse(error, no_answer);
    if (!SDL_GetWindowSurface(window.window)) return refuse(error, SDL_GetError());

    g_autoptr(Shaper) shaper = window.shaper = shaper_new();
    GFileMonitor *monitor = watch_script(viewer);
    run_loop(&window);
    g_clear_object(&monitor);
    scene_free(window.scene);
    SDL_Quit();
    return true;
}
