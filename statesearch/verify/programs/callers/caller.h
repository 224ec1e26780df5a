// Calls a pasted C++ class, once for each line of standard input. See solution.py for the files
// and the tokens. It comes before the class, whose macros may redefine even `int`.
namespace statesearch {
using namespace std;

inline size_t count(istream& in, char mark) {
    char found = 0;
    size_t size = 0;
    if (!(in >> found >> size) || found != mark) in.setstate(ios::failbit);
    return in ? size : 0;
}

template <class T> T read(istream& in) {
    T value{};
    if constexpr (is_same_v<T, char>) value = read<string>(in)[0];
    else if constexpr (is_arithmetic_v<T>) in >> value;
    else if constexpr (is_same_v<T, string>) for (auto n = count(in, '"'); n--;) value += char(read<int>(in));
    else for (auto n = count(in, '['); n--;) value.push_back(read<typename T::value_type>(in));
    return value;
}

template <class T> void write(ostream& out, const T& value) {
    if constexpr (is_same_v<T, char>) write(out, string(1, value));
    else if constexpr (is_arithmetic_v<T>) out << boolalpha << setprecision(17) << value;
    else if constexpr (is_same_v<T, string>) out << quoted(value);
    else {
        const char* comma = "";
        out << '[';
        for (typename T::value_type item : value) write(out << exchange(comma, ","), item);
        out << ']';
    }
}

template <class Call, class... Parameters> int serve(char** files, void (*)(Parameters...), Call call) {
    ofstream reply(files[2], ios::app);
    for (reply << "ready" << endl; getchar() != EOF; reply << endl) {
        ifstream request(files[1]);
        count(request, '[');
        tuple<decay_t<Parameters>...> values{read<decay_t<Parameters>>(request)...};
        string rest;
        if (!request || request >> rest) reply << "mismatch";
        else write(reply, apply(call, values));
    }
    return 0;
}
}
