// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Picture files: their formats, their size, their titles and their text. */
#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <endian.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "figure.h"
#include "output/save.h"

#define MARGIN		20
/* A 4K screen, and the limits of memory and of Cairo. */
#define SCREEN_PIXELS	(3840 * 2160)
#define PNG_MAX_PIXELS	32e6
#define PNG_MAX_SIDE	32000
#define MAX_PANELS	64
#define MAX_PDF_PANELS	1024

enum file_format { SVG, PNG, PDF };

struct page {
	const struct picture *picture;
	const struct figure *figure;
	cairo_rectangle_t box;
};

static enum file_format format_of(const char *file)
{
	static const char *const endings[] = { [SVG] = ".svg", [PNG] = ".png", [PDF] = ".pdf" };
	const char *ending = strrchr(file, '.');

	for (unsigned int i = 0; ending && i < ARRAY_SIZE(endings); i++)
		if (!strcasecmp(ending, endings[i]))
			return i;
	die("cannot tell the format of '%s'; end the name in .svg, .png or .pdf", file);
}

void picture_check_file(const char *file)
{
	format_of(file);
	save_check(file);
}

bool figure_has_pages(const char *file)
{
	return format_of(file) == PDF;
}

uint32_t picture_max_panels(const char *file)
{
	return figure_has_pages(file) ? MAX_PDF_PANELS : MAX_PANELS;
}

void figure_colour(cairo_t *cr, uint32_t colour)
{
	cairo_set_source_rgb(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
			     (colour & 0xff) / 255.0);
}

void figure_stroke(cairo_t *cr, uint32_t colour, double width)
{
	figure_colour(cr, colour);
	cairo_set_line_width(cr, width);
	cairo_stroke(cr);
}

double figure_text_width(cairo_t *cr, double size, unsigned int style, const char *text)
{
	cairo_text_extents_t extents;

	cairo_select_font_face(cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
			       style & TEXT_BOLD ? CAIRO_FONT_WEIGHT_BOLD :
						   CAIRO_FONT_WEIGHT_NORMAL);
	cairo_set_font_size(cr, size);
	cairo_text_extents(cr, text, &extents);
	return extents.x_advance;
}

double figure_text(cairo_t *cr, double x, double y, double size, unsigned int style,
		   uint32_t colour, const char *text)
{
	const double width = figure_text_width(cr, size, style, text);

	figure_colour(cr, colour);
	cairo_move_to(cr, x - width * (style & TEXT_RIGHT ? 1 : style & TEXT_CENTRE ? 0.5 : 0),
		      y + 0.36 * size);
	cairo_show_text(cr, text);
	cairo_new_path(cr);
	return width;
}

/* Without hinting, text is as wide in every format as it was when measured. */
static cairo_t *start_drawing(cairo_surface_t *surface)
{
	cairo_font_options_t *options = cairo_font_options_create();
	cairo_t *cr = cairo_create(surface);

	cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
	cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_set_font_options(cr, options);
	cairo_font_options_destroy(options);
	cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
	cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
	return cr;
}

static void check_status(cairo_status_t status)
{
	if (status)
		die("cannot draw: %s", cairo_status_to_string(status));
}

static void finish_drawing(cairo_t *cr)
{
	check_status(cairo_status(cr));
	cairo_destroy(cr);
}

cairo_rectangle_t figure_measure(figure_fn *paint, const void *data)
{
	cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
	cairo_t *cr = start_drawing(surface);
	cairo_rectangle_t box;

	paint(cr, data);
	finish_drawing(cr);
	cairo_recording_surface_ink_extents(surface, &box.x, &box.y, &box.width, &box.height);
	cairo_surface_destroy(surface);
	return box;
}

cairo_rectangle_t figure_union(cairo_rectangle_t a, cairo_rectangle_t b)
{
	const double x = fmin(a.x, b.x), y = fmin(a.y, b.y);

	return (cairo_rectangle_t) {
		.x = x,
		.y = y,
		.width = fmax(a.x + a.width, b.x + b.width) - x,
		.height = fmax(a.y + a.height, b.y + b.height) - y,
	};
}

/* The titles stand above the body, and grow with it. */
static void paint_titles(cairo_t *cr, const void *data)
{
	const struct page *page = data;
	const cairo_rectangle_t *body = &page->figure->body;
	const double scale = fmax(1, body->width / 1000);

	if (!*page->picture->title)
		return;
	figure_text(cr, body->x, body->y - 48 * scale, 17 * scale, TEXT_BOLD, INK,
		    page->picture->title);
	figure_text(cr, body->x, body->y - 26 * scale, 13 * scale, TEXT_LEFT, FAINT_INK,
		    page->picture->subtitle);
}

static struct page measure_page(const struct picture *picture, const struct figure *figure)
{
	struct page page = { picture, figure, figure->body };

	if (*picture->title)
		page.box = figure_union(page.box, figure_measure(paint_titles, &page));
	page.box.x -= MARGIN;
	page.box.y -= MARGIN;
	page.box.width += 2 * MARGIN;
	page.box.height += 2 * MARGIN;
	return page;
}

static cairo_status_t write_bytes(void *stream, const unsigned char *data, unsigned int length)
{
	return fwrite(data, 1, length, stream) == length ? CAIRO_STATUS_SUCCESS :
							   CAIRO_STATUS_WRITE_ERROR;
}

/* Pixels to the point: two, or what fills a screen, but one for the lettering if limits allow. */
static double png_scale(double width, double height)
{
	const double wanted = fmax(1, fmin(2, sqrt(SCREEN_PIXELS / (width * height))));

	return fmin(wanted, fmin(sqrt(PNG_MAX_PIXELS / (width * height)),
				 PNG_MAX_SIDE / fmax(width, height)));
}

/* Cairo's own writer tries every filter on every row, which drawings of lines do not repay. */
static void write_png(FILE *stream, cairo_surface_t *surface)
{
	png_image image = {
		.version = PNG_IMAGE_VERSION,
		.width = cairo_image_surface_get_width(surface),
		.height = cairo_image_surface_get_height(surface),
		/* Cairo's pixels are words, in the machine's byte order. */
		.format = htole32(1) == 1 ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB,
		.flags = PNG_IMAGE_FLAG_FAST,
	};

	cairo_surface_flush(surface);
	if (!png_image_write_to_stdio(&image, stream, false, cairo_image_surface_get_data(surface),
				      cairo_image_surface_get_stride(surface), NULL))
		die("cannot draw: %s", image.message);
}

static cairo_surface_t *create_surface(enum file_format format, FILE *stream, double width,
				       double height)
{
	const double scale = png_scale(width, height);
	cairo_surface_t *surface;

	if (format == SVG)
		return cairo_svg_surface_create_for_stream(write_bytes, stream, width, height);
	if (format == PDF)
		return cairo_pdf_surface_create_for_stream(write_bytes, stream, width, height);
	surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width * scale, height * scale);
	cairo_surface_set_device_scale(surface, scale, scale);
	return surface;
}

static void paint_page(cairo_surface_t *surface, const struct page *page)
{
	cairo_t *cr = start_drawing(surface);

	figure_colour(cr, PAPER);
	cairo_paint(cr);
	cairo_translate(cr, -page->box.x, -page->box.y);
	paint_titles(cr, page);
	page->figure->paint(cr, page->figure->data);
	finish_drawing(cr);
}

static void render(FILE *stream, enum file_format format, const struct picture *picture,
		   const struct figure *pages, size_t count)
{
	struct page page = measure_page(picture, pages);
	cairo_surface_t *surface = create_surface(format, stream, page.box.width, page.box.height);

	paint_page(surface, &page);
	for (size_t i = 1; i < count; i++) {
		page = measure_page(picture, &pages[i]);
		cairo_surface_show_page(surface);
		cairo_pdf_surface_set_size(surface, page.box.width, page.box.height);
		paint_page(surface, &page);
	}
	if (format == PNG)
		write_png(stream, surface);
	cairo_surface_finish(surface);
	check_status(cairo_surface_status(surface));
	cairo_surface_destroy(surface);
}

/* The picture is made in memory, so that a failure to draw it leaves an old file alone. */
void figure_write(const char *file, const struct picture *picture, const struct figure *pages,
		  size_t count)
{
	char *bytes __autofree = NULL;
	size_t length;
	FILE *stream = open_memstream(&bytes, &length);

	if (!stream)
		die_errno("cannot draw");
	render(stream, format_of(file), picture, pages, count);
	if (fclose(stream))
		die_errno("cannot draw");

	save(file, bytes, length);
}
