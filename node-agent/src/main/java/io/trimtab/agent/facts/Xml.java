package io.trimtab.agent.facts;

import io.trimtab.common.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** An XML element, with its text and attributes stripped. */
record Xml(String name, Map<String, String> attributes, String text, List<Xml> children) {
    private static final int MAX_ELEMENTS = 50_000;
    private static final int MAX_DEPTH = 100;

    /** Throws an {@link IllegalArgumentException} unless the document is whole, has that root and has no DTD. */
    static Xml parse(byte[] document, String root) throws IOException {
        var tree = new TreeBuilder();
        try {
            SAXParserFactory parsers = SAXParserFactory.newDefaultInstance();
            parsers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            parsers.newSAXParser().parse(new ByteArrayInputStream(document), tree);
        } catch (SAXParseException malformed) {
            throw new IllegalArgumentException(
                    "malformed at line %d: %s".formatted(malformed.getLineNumber(), malformed.getMessage()));
        } catch (SAXException | ParserConfigurationException refused) {
            throw new IllegalArgumentException(Text.cause(refused));
        }
        Xml found = tree.open.element().children().get(0);
        if (!found.name.equals(root)) {
            throw new IllegalArgumentException("its root is <%s>, not <%s>".formatted(found.name, root));
        }
        return found;
    }

    /** The elements at exactly that path below this one, such as {@code cpu/mode}. */
    Stream<Xml> all(String path) {
        Stream<Xml> level = Stream.of(this);
        for (String step : path.split("/", -1)) {
            level = level.flatMap(parent -> parent.children.stream()).filter(child -> child.name.equals(step));
        }
        return level;
    }

    Optional<String> textAt(String path) {
        return all(path).findFirst().map(Xml::text).filter(found -> !found.isEmpty());
    }

    /** Empty where it is absent. */
    String attribute(String key) {
        return attributes.getOrDefault(key, "");
    }

    private record Open(Map<String, String> attributes, StringBuilder text, List<Xml> children) {
        Open(Map<String, String> attributes) {
            this(attributes, new StringBuilder(), new ArrayList<>());
        }
    }

    private static final class TreeBuilder extends DefaultHandler {
        private final Deque<Open> open = new ArrayDeque<>(List.of(new Open(Map.of())));
        private int elements;

        @Override
        public void startElement(String uri, String localName, String name, Attributes attributes) {
            if (++elements > MAX_ELEMENTS || open.size() > MAX_DEPTH) {
                throw new IllegalArgumentException(
                        "has more than %d elements or %d levels".formatted(MAX_ELEMENTS, MAX_DEPTH));
            }
            var values = new HashMap<String, String>();
            for (int index = 0; index < attributes.getLength(); index++) {
                values.put(
                        attributes.getQName(index), attributes.getValue(index).strip());
            }
            open.push(new Open(Map.copyOf(values)));
        }

        @Override
        public void characters(char[] characters, int start, int length) {
            open.element().text().append(characters, start, length);
        }

        @Override
        public void endElement(String uri, String localName, String name) {
            Open done = open.pop();
            open.element()
                    .children()
                    .add(new Xml(
                            name, done.attributes(), done.text().toString().strip(), List.copyOf(done.children())));
        }
    }
}
