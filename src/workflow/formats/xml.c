#include "workflow/formats/xml.h"

#include <libxml/parser.h>
#include <limits.h>
#include <string.h>

bool is_xml(const char *text, size_t size) {
    static const char BEFORE_THE_FIRST[] = "\xEF\xBB\xBF\xFF\xFE \t\r\n";
    size_t at = 0;
    while (at < size && memchr(BEFORE_THE_FIRST, text[at], sizeof BEFORE_THE_FIRST))
        at++;
    return at < size && text[at] == '<';
}

/* Stops before any entity can be declared. */
static void stop_at_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                            const xmlChar *system_id) {
    xmlParserCtxt *parser = context;
    (void)name;
    (void)public_id;
    (void)system_id;
    *(bool *)parser->_private = true;
    xmlStopParser(parser);
}

xmlDoc *xml_parse(const char *text, size_t size, const char *source, lpcp_error *error) {
    xmlParserCtxt *parser = size <= INT_MAX ? xmlNewParserCtxt() : NULL;
    if (!parser) {
        (void)fail_memory(error);
        return NULL;
    }
    bool has_doctype = false;
    parser->_private = &has_doctype;
    parser->sax->internalSubset = stop_at_doctype;
    xmlDoc *document = xmlCtxtReadMemory(parser, text, (int)size, NULL, NULL,
                                         XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                             XML_PARSE_BIG_LINES | XML_PARSE_NSCLEAN);
    const xmlError *fault = xmlCtxtGetLastError(parser);
    if (has_doctype) {
        xmlFreeDoc(document);
        document = NULL;
        error_set(error, LPCP_BAD_INPUT, "%s: a DOCTYPE is not allowed; remove it", source);
    } else if (!document) {
        const char *cause = fault && fault->message ? fault->message : "";
        error_set(error, LPCP_BAD_INPUT, "%s:%d: not valid XML: %.*s", source,
                  fault ? fault->line : 1, (int)strcspn(cause, "\n"), cause);
    }
    xmlFreeParserCtxt(parser);
    return document;
}

bool xml_is(const xmlNode *node, const char *name) {
    return node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

/* With no entities, a value is one text node. */
const char *xml_attribute(const xmlNode *element, const char *name) {
    const xmlAttr *attribute = xmlHasProp(element, (const xmlChar *)name);
    if (!attribute)
        return NULL;
    return attribute->children ? (const char *)attribute->children->content : "";
}
