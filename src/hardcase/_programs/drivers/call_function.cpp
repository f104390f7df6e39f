// The C++ driver of a function task. It follows the submission's text, whose macros are still in
// force, so its names are long.
#undef main
#include <cstdio>
#include <cstdlib>
#include <string>
#include <tuple>
#include <vector>

namespace hardcase_driver {
static const char *hardcase_at;

// The types say what comes next, so JSON's commas and spaces can be skipped.
inline void hardcase_skip() { while (*hardcase_at == ' ' || *hardcase_at == ',') ++hardcase_at; }

template <class Number> void hardcase_read(Number &hardcase_value) {
    char *hardcase_end;
    hardcase_skip();
    if (Number(0.5) > 0) hardcase_value = Number(std::strtod(hardcase_at, &hardcase_end));
    else hardcase_value = Number(std::strtoll(hardcase_at, &hardcase_end, 10));
    hardcase_at = hardcase_end;
}

inline void hardcase_read(bool &hardcase_value) {
    hardcase_skip();
    hardcase_value = *hardcase_at == 't';
    hardcase_at += hardcase_value ? 4 : 5;
}

inline void hardcase_read(std::string &hardcase_value) {
    hardcase_skip();
    for (++hardcase_at; *hardcase_at != '"'; ++hardcase_at) {
        char hardcase_next = *hardcase_at;
        if (hardcase_next == '\\') {
            hardcase_next = *++hardcase_at;
            if (hardcase_next == 'u') {  // only control characters are written so
                hardcase_next = char(std::stoi(std::string(hardcase_at + 1, 4), nullptr, 16));
                hardcase_at += 4;
            } else {
                hardcase_next = "\b\f\n\r\t\"\\"[std::string("bfnrt\"\\").find(hardcase_next)];
            }
        }
        hardcase_value += hardcase_next;
    }
    ++hardcase_at;
}

inline void hardcase_read(char &hardcase_value) {
    std::string hardcase_whole;
    hardcase_read(hardcase_whole);
    hardcase_value = hardcase_whole[0];
}

// The places of a list's or a tree's node that hold other nodes.
template <class Node> auto hardcase_links(Node *hardcase_node, char) -> std::vector<decltype(&hardcase_node->left)> {
    return {&hardcase_node->left, &hardcase_node->right};
}

template <class Node> std::vector<Node **> hardcase_links(Node *hardcase_node, ...) { return {&hardcase_node->next}; }

template <class Node> void hardcase_read(Node *&hardcase_first) {
    std::vector<Node **> hardcase_places{&hardcase_first};
    hardcase_skip();
    ++hardcase_at;
    for (std::size_t hardcase_done = 0; hardcase_skip(), *hardcase_at != ']'; ++hardcase_done) {
        if (*hardcase_at == 'n') {
            hardcase_at += 4;
            continue;
        }
        decltype(hardcase_first->val) hardcase_value;
        hardcase_read(hardcase_value);
        Node *hardcase_node = *hardcase_places[hardcase_done] = new Node{hardcase_value};
        for (Node **hardcase_place : hardcase_links(hardcase_node, 'x')) {
            *hardcase_place = nullptr;
            hardcase_places.push_back(hardcase_place);
        }
    }
    ++hardcase_at;
}

template <class Item> void hardcase_read(std::vector<Item> &hardcase_value) {
    hardcase_skip();
    for (++hardcase_at; *hardcase_at != ']';) {
        Item hardcase_item{};
        hardcase_read(hardcase_item);
        hardcase_value.push_back(std::move(hardcase_item));
    }
    ++hardcase_at;
}

template <class Number> auto hardcase_text(Number hardcase_value) -> decltype(std::to_string(hardcase_value)) {
    if (!(Number(0.5) > 0)) return std::to_string(hardcase_value);
    if (hardcase_value != hardcase_value) return "NaN";
    if (hardcase_value * 0 != 0) return hardcase_value > 0 ? "Infinity" : "-Infinity";
    char hardcase_digits[40];
    std::snprintf(hardcase_digits, 40, "%.16e", static_cast<decltype(0.0)>(hardcase_value));
    return hardcase_digits;
}

inline std::string hardcase_text(bool hardcase_value) { return hardcase_value ? "true" : "false"; }

inline std::string hardcase_text(const std::string &hardcase_value) {
    std::string hardcase_json = "\"";
    for (unsigned char hardcase_next : hardcase_value) {
        char hardcase_escape[8] = {char(hardcase_next)};
        if (hardcase_next < ' ' || hardcase_next == '"' || hardcase_next == '\\')
            std::snprintf(hardcase_escape, 8, "\\u%04x", hardcase_next);
        hardcase_json += hardcase_escape;
    }
    return hardcase_json + '"';
}

inline std::string hardcase_text(const char *hardcase_value) { return hardcase_text(std::string(hardcase_value)); }
inline std::string hardcase_text(char hardcase_value) { return hardcase_text(std::string(1, hardcase_value)); }

template <class Node> auto hardcase_text(Node *hardcase_first) -> decltype(hardcase_text(hardcase_first->val)) {
    std::vector<Node *> hardcase_nodes{hardcase_first};
    for (std::size_t hardcase_done = 0; hardcase_done < hardcase_nodes.size(); ++hardcase_done) {
        if (hardcase_done >> 22) return "{\"object\": \"<Cycle object>\"}";
        if (Node *hardcase_node = hardcase_nodes[hardcase_done])
            for (Node **hardcase_place : hardcase_links(hardcase_node, 'x')) hardcase_nodes.push_back(*hardcase_place);
    }
    while (!hardcase_nodes.empty() && !hardcase_nodes.back()) hardcase_nodes.pop_back();
    std::string hardcase_json = "[";
    for (Node *hardcase_node : hardcase_nodes)
        hardcase_json += (hardcase_json.length() > 1 ? ", " : "") + (hardcase_node ? hardcase_text(hardcase_node->val) : "null");
    return hardcase_json + ']';
}

template <class Item> std::string hardcase_text(const std::vector<Item> &hardcase_value) {
    std::string hardcase_json = "[";
    for (const Item &hardcase_item : hardcase_value)
        hardcase_json += (hardcase_json.length() > 1 ? ", " : "") + hardcase_text(hardcase_item);
    return hardcase_json + ']';
}

// Read a list of arguments, call the function, and give the answer as JSON.
template <class Arguments, class Function> std::string hardcase_call(Function hardcase_function) {
    Arguments hardcase_arguments{};
    hardcase_skip();
    ++hardcase_at;
    std::apply([](auto &...hardcase_each) { (hardcase_read(hardcase_each), ...); }, hardcase_arguments);
    ++hardcase_at;
#if $changes >= 0
    std::apply(hardcase_function, hardcase_arguments);
    return hardcase_text(std::get<$changes>(hardcase_arguments));
#else
    if constexpr (std::is_void<decltype(std::apply(hardcase_function, hardcase_arguments))>::value) {
        std::apply(hardcase_function, hardcase_arguments);
        return "null";
    } else {
        return hardcase_text(std::apply(hardcase_function, hardcase_arguments));
    }
#endif
}
}  // namespace hardcase_driver

#define HARDCASE_METHOD(hardcase_method, ...)                                        \
    if (hardcase_name == #hardcase_method)                                           \
        hardcase_json += ", " + hardcase_driver::hardcase_call<std::tuple<__VA_ARGS__>>( \
            [&](auto &...hardcase_each) { return hardcase_object->hardcase_method(hardcase_each...); });

signed main() {
    std::string hardcase_calls;
    std::FILE *hardcase_file = std::fopen("calls.jsonl", "rb");
    char hardcase_chunk[1 << 16];
    while (auto hardcase_count = std::fread(hardcase_chunk, 1, sizeof hardcase_chunk, hardcase_file))
        hardcase_calls.append(hardcase_chunk, hardcase_count);
    hardcase_driver::hardcase_at = hardcase_calls.c_str() + hardcase_calls.find("\n[") + 1;
#if $is_class
    std::vector<std::string> hardcase_names;
    ++hardcase_driver::hardcase_at;
    hardcase_driver::hardcase_read(hardcase_names);
    hardcase_driver::hardcase_skip();
    ++hardcase_driver::hardcase_at;
    ::$function *hardcase_object;
    std::string hardcase_json = "[" + hardcase_driver::hardcase_call<std::tuple<$parameter_types>>(
        [&](auto &...hardcase_each) { hardcase_object = new ::$function(hardcase_each...); });
    for (const std::string &hardcase_name : hardcase_names) {
$methods
    }
    hardcase_json += "]\n";
#else
    std::string hardcase_json = hardcase_driver::hardcase_call<std::tuple<$parameter_types>>(
        [](auto &...hardcase_each) { return $receiver$function(hardcase_each...); }) + '\n';
#endif
    hardcase_file = std::fopen("returned.jsonl", "wb");
    std::fwrite(hardcase_json.data(), 1, hardcase_json.length(), hardcase_file);
    return std::fclose(hardcase_file);
}
