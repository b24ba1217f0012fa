// oneTBB's and Taskflow's entries. The tiny tasks match those in tiny.rs, and the harness checks that they do.

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include <oneapi/tbb.h>
#include <taskflow/taskflow.hpp>
#include <taskflow/algorithm/for_each.hpp>

namespace {

using Job = std::function<void()>;
using Body = void (*)(const void*, size_t);

std::unique_ptr<tbb::global_control> limit;
std::unique_ptr<tbb::task_arena> arena;
std::unique_ptr<tf::Executor> executor;

uint64_t step(uint64_t x) { return x * 6364136223846793005u + 1; }

// The grid has a border above and to the left.
void update_cell(uint64_t* grid, size_t side, size_t cell) {
    size_t at = (cell / side + 1) * (side + 1) + cell % side + 1;
    grid[at] = step(grid[at - 1] + 3 * grid[at - side - 1]);
}

struct FlowGraph {
    tbb::flow::graph graph;
    std::deque<tbb::flow::continue_node<tbb::flow::continue_msg>> nodes;

    void add(auto work) {
        nodes.emplace_back(graph, [work](tbb::flow::continue_msg) { work(); });
    }
    void order(size_t before, size_t after) { tbb::flow::make_edge(nodes[before], nodes[after]); }
    void run() {
        nodes[0].try_put({});
        graph.wait_for_all();
    }
};

struct TaskflowGraph {
    tf::Taskflow flow;
    std::vector<tf::Task> tasks;

    void add(auto work) { tasks.push_back(flow.emplace(work)); }
    void order(size_t before, size_t after) { tasks[before].precede(tasks[after]); }
    void run() { executor->run(flow).wait(); }
};

template <class Graph> Job chain(uint64_t* value, size_t length) {
    auto graph = std::make_shared<Graph>();
    for (size_t i = 0; i < length; i++) {
        graph->add([=] { *value = step(*value); });
        if (i > 0) graph->order(i - 1, i);
    }
    return [graph] { graph->run(); };
}

template <class Graph> Job wavefront(uint64_t* grid, size_t side) {
    auto graph = std::make_shared<Graph>();
    for (size_t cell = 0; cell < side * side; cell++) {
        graph->add([=] { update_cell(grid, side, cell); });
        if (cell % side > 0) graph->order(cell - 1, cell);
        if (cell >= side) graph->order(cell - side, cell);
    }
    return [graph] { graph->run(); };
}

// A count of unfinished neighbours for each cell, and a feeder: no graph at all.
void feed_wavefront(uint64_t* grid, size_t side) {
    std::vector<std::atomic<int>> waits(side * side);
    for (size_t cell = 0; cell < side * side; cell++) {
        waits[cell].store((cell % side > 0) + (cell >= side), std::memory_order_relaxed);
    }
    size_t corner = 0;
    tbb::parallel_for_each(&corner, &corner + 1, [&](size_t cell, tbb::feeder<size_t>& feeder) {
        update_cell(grid, side, cell);
        if (cell + side < side * side && --waits[cell + side] == 0) feeder.add(cell + side);
        if (cell % side + 1 < side && --waits[cell + 1] == 0) feeder.add(cell + 1);
    });
}

Job tbb_job(std::string_view name, uint64_t* data, size_t n) {
    if (name == "independent") {
        return [=] {
            tbb::task_group group;
            for (size_t i = 0; i < n; i++) group.run([=] { data[i] = step(data[i]); });
            group.wait();
        };
    }
    if (name == "chain") return chain<FlowGraph>(data, n);
    if (name == "wavefront") return wavefront<FlowGraph>(data, n);
    if (name == "wavefront-build") return [=] { wavefront<FlowGraph>(data, n)(); };
    if (name == "wavefront-feeder") return [=] { feed_wavefront(data, n); };
    std::abort();
}

Job taskflow_job(std::string_view name, uint64_t* data, size_t n) {
    if (name == "independent") {
        return [=] {
            tf::Taskflow flow;
            for (size_t i = 0; i < n; i++) flow.emplace([=] { data[i] = step(data[i]); });
            executor->run(flow).wait();
        };
    }
    if (name == "independent-async") {
        return [=] {
            for (size_t i = 0; i < n; i++) executor->silent_async([=] { data[i] = step(data[i]); });
            executor->wait_for_all();
        };
    }
    if (name == "chain") return chain<TaskflowGraph>(data, n);
    if (name == "wavefront") return wavefront<TaskflowGraph>(data, n);
    if (name == "wavefront-build") return [=] { wavefront<TaskflowGraph>(data, n)(); };
    std::abort();
}

}  // namespace

extern "C" {

void peers_start(size_t threads) {
    limit = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
    arena = std::make_unique<tbb::task_arena>(threads);
    executor = std::make_unique<tf::Executor>(threads);
}

Job* peers_new_job(bool is_tbb, const char* name, uint64_t* data, size_t n) {
    if (!is_tbb) return new Job(taskflow_job(name, data, n));
    Job job = arena->execute([=] { return tbb_job(name, data, n); });
    return new Job([job] { arena->execute(job); });
}

void peers_run_job(Job* job) { (*job)(); }

void peers_free_job(Job* job) { delete job; }

void peers_for_each(bool is_tbb, size_t n, Body body, const void* context) {
    auto call = [=](size_t i) { body(context, i); };
    if (is_tbb) {
        arena->execute([=] { tbb::parallel_for(size_t{0}, n, call); });
    } else {
        tf::Taskflow flow;
        flow.for_each_index(size_t{0}, n, size_t{1}, call);
        executor->run(flow).wait();
    }
}
}
